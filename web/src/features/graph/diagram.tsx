import { Archive, Circle, CircleAlert, CircleCheck, CircleDashed, CircleX, Clock, GitMerge } from 'lucide-react';
import { useId, useMemo, type CSSProperties, type ReactNode } from 'react';
import { boardOf, PlaceLink, usePlace } from '../../ui/place';
import { Spinner } from '../../ui/spinner';
import { placeOfCard } from '../board/filters';
import type { GraphNode } from './graph.operations';
import { BOX, layOut } from './layout';

const STATES: Partial<Record<string, [icon: ReactNode, word?: string]>> = {
  working: [<Spinner key="" />],
  waiting: [<Clock key="" />, 'Waiting'],
  asks: [<CircleAlert key="" className="text-accent" />, 'Needs a person'],
  ready: [<CircleCheck key="" />, 'Ready to land'],
  landed: [<GitMerge key="" className="text-good" />, 'Landed'],
  unproven: [<GitMerge key="" className="text-bad" />, 'Landed, unproven'],
  failed: [<CircleX key="" className="text-bad" />, 'Failed'],
  held: [<Clock key="" className="text-bad" />, 'Held'],
  lost: [<Archive key="" className="text-bad" />, 'Gone'],
  proposed: [<CircleDashed key="" />, 'Proposed'],
  retiring: [<Archive key="" />, 'To be retired'],
};

interface Props {
  cardId: string;
  nodes: GraphNode[];
  nameOf: (lane: string) => string;
}

/** An arrow leads from a card to one that waits for it. */
export function Diagram({ nodes, ...props }: Props) {
  const arrow = useId();
  const { size, boxes, paths, loose } = useMemo(() => layOut(nodes), [nodes]);
  return (
    <div role="group" aria-label="Graph" className="space-y-3">
      {boxes.length > 0 && (
        // A proposal has no links, and a wide one must still scroll from the keyboard.
        <div tabIndex={0} className="overflow-x-auto">
          <div className="relative mx-auto" style={size}>
            <svg aria-hidden {...size} className="absolute overflow-visible fill-none stroke-muted/70">
              <marker id={arrow} viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8" orient="auto">
                <path d="M2,1L7,4L2,7" />
              </marker>
              {paths.map((path, index) => (
                <path key={index} d={path} markerEnd={`url(#${arrow})`} />
              ))}
            </svg>
            {boxes.map(({ node, left, top }) => (
              <Box key={node.id} node={node} style={{ position: 'absolute', left, top }} {...props} />
            ))}
          </div>
        </div>
      )}
      {loose.length > 0 && (
        <div className="flex flex-wrap justify-center gap-3">
          {loose.map((node) => (
            <Box key={node.id} node={node} {...props} />
          ))}
        </div>
      )}
    </div>
  );
}

function Box({ node, cardId, nameOf, style }: Omit<Props, 'nodes'> & { node: GraphNode; style?: CSSProperties }) {
  const { id, title, lane, repository, state, note, dependsOn, isOutside } = node;
  const place = usePlace();
  const [icon = <Circle />, word = lane && nameOf(lane)] = STATES[state] ?? [];
  const look = [
    state === 'asks' ? 'border-accent/45 bg-accent-wash' : isOutside ? 'bg-sunken' : 'bg-raised',
    state === 'proposed' ? 'border-dashed border-edge' : '',
  ].join(' ');
  const shared = {
    title: [title, note].filter(Boolean).join('\n'),
    style: { ...BOX, ...style },
    className: `flex flex-col justify-between rounded-md border px-2 py-1.5 text-xs/4 -outline-offset-1 aria-[current]:border-muted ${look}`,
  };
  const content = (
    <>
      <span className="flex justify-between gap-2 text-muted">
        <span className="truncate tabular-nums">{id}</span> <span className="truncate">{repository}</span>
      </span>
      <span className={`line-clamp-2 font-medium ${state === 'retiring' ? 'text-muted line-through' : ''}`}>
        {title}
      </span>
      <span className="flex items-center gap-1 text-muted">
        {icon} <span className="truncate">{word}</span>
        {dependsOn.length > 0 && <span className="sr-only">, after {dependsOn.join(', ')}</span>}
      </span>
    </>
  );
  if (lane === null) return <div {...shared}>{content}</div>;
  return (
    <PlaceLink
      {...shared}
      to={placeOfCard(place, boardOf(id), id)}
      aria-current={id === cardId || undefined}
      className={`${shared.className} hover:border-edge`}
    >
      {content}
    </PlaceLink>
  );
}
