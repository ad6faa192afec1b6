import type { ReactNode } from 'react';
import { Fold } from '../../ui/fold';
import { Output } from '../../ui/output';
import { Sentence } from '../../ui/sentence';
import { Commit } from '../../ui/stamps';
import { BLAMELESS, StateIcon } from '../../ui/state-icon';
import type { Gate } from './move.operations';
import { isUnmet } from './unmet';

/** A gate that fails on a red base must not look like the change's failure. */
const withCause = (gate: Gate) =>
  gate.state === 'failed' && gate.waitsFor === 'base' ? { ...gate, state: 'base_red' } : gate;

/** What a person can do about an unmet gate, to be shown beside its name and below its message. */
export type GateControls = (gate: string) => { beside?: ReactNode; below?: ReactNode };

/** What is in the way comes first and in full. The other gates take a row each. */
export function GateList({ gates, controls }: { gates: Gate[]; controls?: GateControls }) {
  const unmet = gates.filter(isUnmet).map(withCause);
  const firstWithOutput = unmet.find(({ output }) => output)?.gate;
  return (
    <ul className="space-y-1">
      {unmet.map(({ gate, state, message, remedy, commit, output }) => (
        <li key={gate} className="flex gap-2 not-last:pb-2">
          <StateIcon state={state} />
          <div className="min-w-0 flex-1">
            <div className="flex flex-wrap items-center gap-x-2">
              <span className="font-medium">{gate}</span>{' '}
              <span className="text-xs text-muted">{BLAMELESS[state] ?? state}</span>{' '}
              {commit && <Commit sha={commit} />}
              <span className="flex-1" />
              {controls?.(gate).beside}
            </div>
            <p>
              <Sentence text={message} />
            </p>
            {remedy && (
              <p className="text-muted">
                <Sentence text={remedy} />
              </p>
            )}
            {output && (
              <Fold open={gate === firstWithOutput} summary={<span className="text-muted">Output</span>}>
                <Output text={output} />
              </Fold>
            )}
            <div className="mt-1.5 empty:hidden">{controls?.(gate).below}</div>
          </div>
        </li>
      ))}
      {gates
        .filter((gate) => !isUnmet(gate))
        .map(({ gate, state, message, commit }) => (
          <li key={gate} className="flex items-start gap-2">
            <StateIcon state={state} />
            <span className="min-w-23 shrink-0 font-medium">{gate}</span>{' '}
            <p className="min-w-0 flex-1 text-muted">
              <Sentence text={message} />
            </p>
            <span className="flex h-5 items-center">{commit && <Commit sha={commit} />}</span>
          </li>
        ))}
    </ul>
  );
}
