import type { ReactNode } from 'react';
import { Fold } from '../../ui/fold';
import { recordsIn } from '../../ui/outline';
import { Output } from '../../ui/output';
import { StateIcon } from '../../ui/state-icon';
import { textOf } from './fields';

export const textsIn = (list: unknown) => (Array.isArray(list) ? list.map(textOf) : []);

interface Props {
  report: Record<string, unknown>;
  /** What a person can do about a metric that failed. */
  control?: (metric: string) => ReactNode;
}

/** The metrics of a fitness report. */
export function Checks({ report, control }: Props) {
  const checks = recordsIn(report.dimensions).flatMap(({ results }) => recordsIn(results));
  return checks.map((check, index) => {
    const { name, state, hard_gate, duration_ms, output, value, missed_budget, failed_tests, reused } = check;
    const notes = [
      state !== 'pass' && state !== 'fail' && textOf(state),
      textOf(missed_budget ?? value),
      hard_gate === true && 'hard gate',
      reused === true ? 'reused' : `${(Number(duration_ms) / 1000).toFixed(1)} s`,
    ];
    const summary = (
      <>
        <StateIcon state={textOf(state)} />
        <span>
          <span className="mr-1">{textOf(name)}</span>{' '}
          <span className="text-xs text-muted">{notes.filter(Boolean).join(' · ')}</span>
        </span>
      </>
    );
    return (
      <div key={index}>
        <div className="flex items-start gap-2">
          <div className="min-w-0 flex-1">
            <Fold summary={summary}>
              <Output text={textOf(output) || 'It printed nothing.'} />
            </Fold>
          </div>
          {state === 'fail' && <div className="pt-0.5 empty:hidden">{control?.(textOf(name))}</div>}
        </div>
        <FailingTests names={textsIn(failed_tests)} />
      </div>
    );
  });
}

export function FailingTests({ names }: { names: string[] }) {
  if (names.length === 0) return null;
  return (
    <ul aria-label="Failing tests" className="mb-1 ml-5.5 max-h-32 overflow-y-auto text-xs/5 text-muted">
      {names.map((name, index) => (
        <li key={index}>Failing: {name}</li>
      ))}
    </ul>
  );
}
