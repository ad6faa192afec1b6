import { useQuery } from '../../graphql/use-query';
import { TERMS, type Terms } from './delivery.operations';

/** Where and how the board's cards land. No button lands a card until it can say that. */
export const useTerms = (key: string, revision?: string) => useQuery(TERMS, { key }, revision).data?.board;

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
