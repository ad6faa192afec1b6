import { Output } from '../../ui/output';
import { Tag } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import type { Step } from './checks.operations';

export function CheckSteps({ steps }: { steps: Step[] }) {
  return (
    <ul aria-label="Commands" className="divide-y rounded-lg border bg-raised">
      {steps.map(({ name, command, hard, result }, index) => (
        <li key={index} className="space-y-1 px-3.5 py-2.5">
          <div className="flex items-center gap-2">
            {result && <StateIcon state={result.passed ? 'pass' : 'fail'} />}
            <span className="font-medium">{name}</span>
            {hard && <Tag>must pass</Tag>}
            {result && (
              <span className="ml-auto text-xs text-muted tabular-nums">{(result.ms / 1000).toFixed(1)} s</span>
            )}
          </div>
          <code className="block whitespace-pre-wrap text-muted">{command.trim()}</code>
          {result?.output && <Output text={result.output} />}
        </li>
      ))}
    </ul>
  );
}
