import { graphql } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';

const REMOVALS = graphql(`
  query Removals($cardId: String!) {
    removals(cardId: $cardId) {
      kind
      message
    }
  }
`);

/** What to say in place of them, if they have been removed. */
export const useRemoval = (cardId: string, kind: 'artifacts' | 'checkpoints') =>
  useQuery(REMOVALS, { cardId }).data?.removals.find((one) => one.kind === kind)?.message;
