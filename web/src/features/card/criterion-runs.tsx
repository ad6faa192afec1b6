import { useState } from 'react';
import { isRecord } from '../../ui/outline';
import { Output } from '../../ui/output';
import { FailingTests, textsIn } from './checks';
import { textOf } from './fields';

const ENDINGS: Partial<Record<string, { verb: string; colour: string }>> = {
  ok: { verb: 'Passes', colour: 'bg-good' },
  failed: { verb: 'Fails', colour: 'bg-bad' },
  timed_out: { verb: 'Times out', colour: 'bg-edge' },
  flooded: { verb: 'Prints too much', colour: 'bg-edge' },
};

const HALF = 'flex min-h-7 items-center gap-2 px-2.5 py-1 text-left text-xs pointer-coarse:min-h-9';

interface Props {
  /** One of `plan.verify`, with its runs if it has had any. */
  entry: Record<string, unknown>;
  commit?: string;
  isStale?: boolean;
}

/** A command, over its run without the change and its run with it. Either opens its log. */
export function CriterionRuns({ entry, commit, isStale = false }: Props) {
  const [opened, setOpened] = useState<'red' | 'green'>();
  const log = opened && entry[opened];
  const halves = [
    {
      half: 'red',
      where: 'without the change',
      otherwise: entry.already_holds ? 'Said to hold already' : 'Not run without the change',
    },
    { half: 'green', where: `on ${commit?.slice(0, 7)}`, otherwise: 'Not run yet' },
  ] as const;

  return (
    <div className="space-y-1">
      <div className="overflow-hidden rounded-md border">
        <code className="line-clamp-4 border-b bg-sunken px-2.5 py-1 text-[11px]/4 whitespace-pre-wrap">
          {textOf(entry.command)}
        </code>
        <div className="grid grid-cols-2 divide-x">
          {halves.map(({ half, where, otherwise }) => {
            const run = entry[half];
            if (!isRecord(run))
              return (
                <p key={half} className={`${HALF} text-muted`}>
                  {otherwise}
                </p>
              );
            const { verb, colour } = ENDINGS[textOf(run.outcome)] ?? { verb: 'Ran', colour: 'bg-edge' };
            return (
              <button
                key={half}
                type="button"
                aria-expanded={opened === half}
                title="Show its log"
                className={`${HALF} cursor-pointer -outline-offset-2! hover:bg-ink/4 aria-expanded:bg-ink/6 ${isStale ? 'text-muted' : ''}`}
                onClick={() => setOpened(opened === half ? undefined : half)}
              >
                {/* A dot, since a tick or a cross would be a verdict, and without the change it is good to fail. */}
                <span className={`size-2 shrink-0 rounded-full ${isStale ? 'bg-edge' : colour}`} />
                {`${verb} ${where}`}
              </button>
            );
          })}
        </div>
      </div>
      {isRecord(log) && <Output text={textOf(log.output) || 'It printed nothing.'} />}
      {[entry.green, opened === 'red' && entry.red].filter(isRecord).map((run, index) => (
        <FailingTests key={index} names={textsIn(run.failedTests)} />
      ))}
    </div>
  );
}
