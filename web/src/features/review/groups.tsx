import { useEffect } from 'react';
import { graphql } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';
import { adjustPlace, boardOf, PlaceLink } from '../../ui/place';

const GROUPS = graphql(`
  query Groups($cardId: String!) {
    graph: cardGraph(cardId: $cardId) {
      isGoal
      parts {
        id
        repository
      }
    }
  }
`);

/** The diff of a card that spans repositories has a group for each, and opens at the first. */
export function Groups({ cardId }: { cardId: string }) {
  const graph = useQuery(GROUPS, { cardId }).data?.graph;
  const first = graph?.isGoal ? graph.parts[0]?.id : undefined;
  useEffect(() => {
    if (first) adjustPlace({ card: first }, 'replace');
  }, [first]);

  if (!graph?.parts.length) return null;
  return (
    <nav aria-label="Repositories" className="flex shrink-0 gap-4 overflow-x-auto border-b px-4">
      {graph.parts.map(({ id, repository }) => (
        <PlaceLink
          key={id}
          to={{ view: 'review', board: boardOf(id), card: id }}
          aria-current={id === cardId ? 'page' : undefined}
          className="flex h-9 shrink-0 items-center border-y-2 border-transparent text-xs font-medium text-muted hover:text-ink aria-[current]:border-b-ink aria-[current]:text-ink pointer-coarse:h-11"
        >
          {repository}
        </PlaceLink>
      ))}
    </nav>
  );
}
