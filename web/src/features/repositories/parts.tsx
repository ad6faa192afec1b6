import { graphql } from '../../graphql/graphql';
import { useQuery } from '../../graphql/use-query';
import { counted } from '../../ui/counted';
import { boardOf, PlaceLink, usePlace } from '../../ui/place';
import { Alert } from '../../ui/states';
import { placeOfCard } from '../board/filters';
import { GateStrip } from '../board/gate-strip';
import { RequestLink } from '../delivery/request-link';
import type { Graph } from '../graph/graph.operations';
import { LineCounts } from '../review/line-counts';

const PART = graphql(`
  query Part($cardId: String!) {
    card(cardId: $cardId) {
      lane
      activity
      gates {
        gate
        state
        waitsFor
      }
      pullRequest {
        number
        url
      }
    }
    changes(cardId: $cardId) {
      fileCount
      added
      deleted
    }
  }
`);

const LINK = 'link pointer-coarse:py-2';

interface Props {
  revisionOf: (cardId: string) => string;
  nameOf: (lane: string) => string;
}

/** How a card that spans repositories stands in each. */
export function Parts({ parts, ...props }: Props & Pick<Graph, 'parts'>) {
  return (
    <ul className="divide-y rounded-lg border">
      {parts.map((part) => (
        <Part key={part.id} {...part} {...props} />
      ))}
    </ul>
  );
}

function Part({ id, repository, branch, base, revisionOf, nameOf }: Props & Graph['parts'][number]) {
  const place = usePlace();
  const { data, problem } = useQuery(PART, { cardId: id }, revisionOf(id));
  const { card, changes } = data ?? {};
  return (
    <li aria-label={repository} className="space-y-1 px-3 py-2">
      <div className="flex items-baseline gap-2">
        <PlaceLink to={placeOfCard(place, boardOf(id), id)} className="truncate font-medium hover:underline">
          {repository} <span className="ml-1 text-xs font-normal text-muted">{id}</span>
        </PlaceLink>
        <span className="ml-auto text-xs whitespace-nowrap text-muted">{card && nameOf(card.lane)}</span>
      </div>
      {card?.gates.length !== 0 && <GateStrip gates={card?.gates} />}
      {card?.activity && <p className="line-clamp-3 text-xs/5">{card.activity}</p>}
      <p className="flex flex-wrap items-center gap-x-3 text-xs/5 text-muted">
        <code className="truncate">
          {branch} → {base}
        </code>
        {changes?.fileCount ? (
          <>
            <PlaceLink to={{ view: 'review', board: boardOf(id), card: id }} className={LINK}>
              {counted(changes.fileCount, 'file')}
            </PlaceLink>
            <LineCounts {...changes} />
          </>
        ) : null}
        {card?.pullRequest && <RequestLink request={card.pullRequest} />}
      </p>
      {problem && !problem.unreachable && <Alert message={problem.message} />}
    </li>
  );
}
