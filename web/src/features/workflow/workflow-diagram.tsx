import { ArrowDown, Bot, ChevronLeft, ChevronRight, User } from 'lucide-react';
import { Fragment } from 'react';
import type { Lane, Workflow } from './workflow.operations';

// The lanes of a workflow stand in one order, so a grid lays them out: each lane has a row, and so has each step between.

const rowOf = (place: number) => 2 * place + 1;

/** A longer move stands further out, up to the width of the margin. */
const reachOf = (lanesPassed: number) => 8 + 5 * Math.min(lanesPassed, 5);

interface Props {
  workflow: Workflow;
  onChoose: (laneId: string) => void;
}

export function WorkflowDiagram({ workflow: { lanes }, onChoose }: Props) {
  const path = lanes.filter(({ holding }) => !holding);
  const beside = lanes.filter(({ holding }) => holding);
  const placeOf = (id: string) => path.findIndex((lane) => lane.id === id);
  const namesOf = (moves: Lane['moves']) => moves.map(({ to }) => lanes.find(({ id }) => id === to)?.name).join(', ');

  /** Arrows to every earlier lane would hide the rest, so moves that every lane has by default are told in words. */
  function movesOf({ moves }: Lane, place: number) {
    const going = (direction: string) => moves.filter((move) => move.direction === direction);
    const [forward, back, hold] = [going('forward'), going('back'), going('hold')];
    const step = forward.find(({ to }) => placeOf(to) === place + 1);
    const jumps = forward.filter((move) => move !== step);
    const isUsual = back.length === place && hold.length === beside.length;
    const told = [
      ...jumps.map((jump) => `On to ${namesOf([jump])}, through ${jump.gates.join(', ') || 'no gate'}`),
      ...(isUsual ? [] : [`With a reason, to ${namesOf([...back, ...hold]) || 'no lane'}`]),
    ];
    return { step, told, arcs: [...jumps, ...(isUsual ? [] : back)].map(({ to }) => placeOf(to)) };
  }

  return (
    <div className="mx-auto w-full max-w-md space-y-4">
      <div className="grid grid-cols-[2.25rem_minmax(0,1fr)_2.25rem]">
        {path.map((lane, place) => {
          const { step, told, arcs } = movesOf(lane, place);
          return (
            <Fragment key={lane.id}>
              <div className="col-start-2" style={{ gridRow: rowOf(place) }}>
                <LaneBox lane={lane} told={told} onChoose={onChoose} />
              </div>
              <div className="col-start-2 min-h-3" style={{ gridRow: rowOf(place) + 1 }}>
                {step && <Step label={`${lane.name} to ${namesOf([step])}`} gates={step.gates} />}
              </div>
              {arcs.map((to) => (
                <Arc key={to} from={place} to={to} />
              ))}
            </Fragment>
          );
        })}
      </div>
      <div className="space-y-2 px-9">
        <p className="text-xs/5 text-muted">
          Unless its lane says otherwise, a card needs only a reason to go back
          {beside.length > 0 ? ', or beside the path:' : '.'}
        </p>
        {beside.map((lane) => (
          <LaneBox key={lane.id} lane={lane} told={[]} onChoose={onChoose} />
        ))}
      </div>
    </div>
  );
}

function LaneBox({ lane, told, onChoose }: { lane: Lane; told: string[] } & Pick<Props, 'onChoose'>) {
  const { id, name, holding, specialists, writes, builds, wipLimit } = lane;
  const made = [...(builds ? ['code'] : []), ...writes];
  return (
    <button
      type="button"
      title="Show it in the YAML"
      className={`block w-full cursor-pointer rounded-lg border border-edge bg-raised px-3 py-1.5 text-left text-xs/5 text-muted hover:border-muted ${holding ? 'border-dashed' : ''}`}
      onClick={() => onChoose(id)}
    >
      <span className="flex items-baseline justify-between gap-2">
        <span className="text-sm font-medium text-ink">{name}</span>{' '}
        {wipLimit !== null && <span className="shrink-0 tabular-nums">WIP limit {wipLimit}</span>}
      </span>{' '}
      <span className="flex gap-1.5">
        {specialists.length > 0 ? <Bot className="mt-0.75" /> : <User className="mt-0.75" />}
        {specialists.join(', then ') || 'No specialist'}
        {made.length > 0 && ` · writes ${made.join(', ')}`}
      </span>
      {told.map((line) => (
        <span key={line} className="block">
          {' '}
          {line}
        </span>
      ))}
    </button>
  );
}

function Step({ label, gates }: { label: string; gates: string[] }) {
  return (
    <div role="group" aria-label={label} className="flex gap-2 pl-3">
      <span className="flex flex-col items-center text-muted">
        <span className="-mb-1 w-px flex-1 bg-muted" />
        <ArrowDown className="-mb-0.5" />
      </span>
      <ul className="flex min-w-0 flex-wrap gap-1 py-2 text-xs">
        {gates.map((gate) => (
          <li key={gate} className="rounded bg-ink/6 px-1.5 py-px font-mono text-[11px]/4">
            {gate}
          </li>
        ))}
        {gates.length === 0 && <li className="text-muted">No gate</li>}
      </ul>
    </div>
  );
}

/** From the name of one lane to that of another: forward in the left margin, and back in the right. */
function Arc({ from, to }: { from: number; to: number }) {
  const isForward = to > from;
  const side = isForward
    ? 'col-start-1 justify-self-end rounded-l-lg border-r-0'
    : 'col-start-3 rounded-r-lg border-l-0 border-dashed';
  return (
    <div
      aria-hidden
      className={`relative translate-y-4 border border-muted text-muted ${side}`}
      style={{
        gridRow: `${rowOf(Math.min(from, to))} / ${rowOf(Math.max(from, to))}`,
        width: reachOf(Math.abs(to - from)),
      }}
    >
      {isForward ? (
        <ChevronRight className="absolute -right-1 -bottom-[7.5px]" />
      ) : (
        <ChevronLeft className="absolute -top-[7.5px] -left-1" />
      )}
    </div>
  );
}
