import { Fold } from '../../ui/fold';
import { isRecord, recordsIn } from '../../ui/outline';
import { Output } from '../../ui/output';
import { StateIcon } from '../../ui/state-icon';
import { textOf } from './fields';

const textsIn = (list: unknown) => (Array.isArray(list) ? list.map(textOf) : []);

/** The metrics of a fitness report. */
export function Checks({ report }: { report: Record<string, unknown> }) {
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
        <Fold summary={summary}>
          <Output text={textOf(output) || 'It printed nothing.'} />
        </Fold>
        <FailingTests names={textsIn(failed_tests)} />
      </div>
    );
  });
}

/** Each criterion's command, and how it ran without the change and with it. */
export function Criteria({ detail: { criteria, testFiles } }: { detail: Record<string, unknown> }) {
  const files = textsIn(testFiles);
  return (
    <div className="space-y-2">
      {recordsIn(criteria).map(({ criterion, command, already_holds, red, green }, index) => (
        <div key={index} role="group" aria-label={textOf(criterion)}>
          <p>
            <span className="mr-1 font-medium">{textOf(criterion)}</span>{' '}
            <code className="mr-1 whitespace-pre-wrap">{textOf(command)}</code>{' '}
            {already_holds === true && <span className="text-xs text-muted">already holds</span>}
          </p>
          <CommandRun run={red} where="without the change" />
          <CommandRun run={green} where="on the commit" />
        </div>
      ))}
      {files.length > 0 && <p className="text-xs text-muted">The card’s test files: {files.join(', ')}</p>}
    </div>
  );
}

const ENDINGS: Partial<Record<string, { verb: string; colour: string }>> = {
  ok: { verb: 'Passes', colour: 'bg-good' },
  failed: { verb: 'Fails', colour: 'bg-bad' },
  timed_out: { verb: 'Times out', colour: 'bg-edge' },
  flooded: { verb: 'Prints too much', colour: 'bg-edge' },
};

/** It leads with a dot, since a tick or a cross would be a verdict, and without the change it is good to fail. */
function CommandRun({ run, where }: { run: unknown; where: string }) {
  if (!isRecord(run)) return null;
  const { verb, colour } = ENDINGS[textOf(run.outcome)] ?? { verb: 'Ran', colour: 'bg-edge' };
  const summary = (
    <>
      <span className={`mx-0.75 mt-1.5 size-2 shrink-0 rounded-full ${colour}`} />
      <span className="text-muted">{`${verb} ${where}`}</span>
    </>
  );
  return (
    <>
      <Fold summary={summary}>
        <Output text={textOf(run.output) || 'It printed nothing.'} />
      </Fold>
      <FailingTests names={textsIn(run.failedTests)} />
    </>
  );
}

function FailingTests({ names }: { names: string[] }) {
  if (names.length === 0) return null;
  return (
    <ul aria-label="Failing tests" className="mb-1 ml-5.5 max-h-32 overflow-y-auto text-xs/5 text-muted">
      {names.map((name, index) => (
        <li key={index}>Failing: {name}</li>
      ))}
    </ul>
  );
}
