import { Fold } from '../../ui/fold';
import { Output } from '../../ui/output';
import { Commit } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import type { Gate } from './move.operations';

/** Messages quote paths and globs, which Markdown would mangle, so only their backticks are read. */
function Sentence({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function GateList({ gates }: { gates: Gate[] }) {
  return (
    <ul className="space-y-2.5">
      {gates.map(({ gate, state, message, remedy, commit, output }) => (
        <li key={gate} className="flex gap-2">
          <StateIcon state={state} />
          <div className="min-w-0 flex-1">
            <p className="flex items-center gap-2">
              <span className="font-medium">{gate}</span> <span className="text-xs text-muted">{state}</span>{' '}
              {commit && <Commit sha={commit} />}
            </p>
            <p className={state === 'met' ? 'text-muted' : ''}>
              <Sentence text={message} />
            </p>
            {remedy && (
              <p className="text-muted">
                <Sentence text={remedy} />
              </p>
            )}
            {output && (
              <Fold open summary={<span className="text-muted">Output</span>}>
                <Output text={output} />
              </Fold>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}
