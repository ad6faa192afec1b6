import { CircleAlert, CircleX } from 'lucide-react';
import type { DraftProblem } from '../edit.operations';

interface Props {
  problems: DraftProblem[];
  onChoose: (problem: DraftProblem) => void;
}

export function ProblemList({ problems, onChoose }: Props) {
  return (
    <ul
      aria-label="Problems"
      aria-live="polite"
      className="max-h-36 shrink-0 overflow-y-auto border-t px-3.5 py-1.5 empty:hidden"
    >
      {problems.map((problem, index) => (
        <li key={index}>
          <button
            type="button"
            className="flex min-h-6 w-full cursor-pointer gap-2 rounded-md px-1.5 py-0.5 text-left text-xs/5 hover:bg-ink/4"
            onClick={() => onChoose(problem)}
          >
            {problem.blocks ? <CircleX className="mt-0.75 text-bad" /> : <CircleAlert className="mt-0.75 text-muted" />}
            <span className="shrink-0 text-muted tabular-nums">{`${problem.line}:${problem.column}`}</span>{' '}
            <span>
              {problem.message} {!problem.blocks && <span className="text-muted">· only its gate needs this</span>}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
