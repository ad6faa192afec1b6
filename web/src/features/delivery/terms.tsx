import { useQuery } from '../../graphql/use-query';
import { boardOf } from '../../ui/place';
import { CARD_TERMS, type Terms } from './delivery.operations';

/** Where and how the card lands. No button lands one until it can say that. */
export function useTerms(cardId: string, revision?: string): Terms | undefined {
  const { data } = useQuery(CARD_TERMS, { key: boardOf(cardId), cardId }, revision);
  if (!data) return undefined;
  const [{ paused, delivery }, { landsIn, base, deliversBy }] = [data.board, data.repositoryOf];
  return { repo: landsIn, base, paused, delivery: { ...delivery, by: deliversBy } };
}

export const Name = ({ children }: { children: string }) => <code className="text-ink">{children}</code>;

/** What landing does on this board. */
export function Consequence({ terms: { repo, base, paused, delivery } }: { terms: Terms }) {
  const { by, method, ci } = delivery;
  return (
    <>
      Landing {method === 'squash' ? 'squashes' : 'merges'} it into <Name>{base}</Name> of <Name>{repo}</Name>
      {by === 'pull_request' && ', through its pull request'}, once {ci && 'CI has passed and '}the checks pass on the
      result. That is final.{paused && ' The board is paused, so it waits until that is resumed.'}
    </>
  );
}
