import { Button } from '../../ui/button';
import { counted } from '../../ui/counted';
import { adjustPlace } from '../../ui/place';
import { Sentence } from '../../ui/sentence';
import { Commit } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import { LineCounts } from './line-counts';
import type { Card, Changes, Shown } from './review.operations';

/** The approval first, whatever its state, and then what else is in the card's way. */
export function Standing({ card: { gates, provenCommit, landing } }: { card: Card }) {
  const approval = gates.filter(({ gate }) => gate === 'approval');
  const unmet = gates.filter(({ gate, state }) => gate !== 'approval' && state !== 'met' && state !== 'waived');
  return (
    <ul aria-label="Gates" className="max-w-3xl space-y-1 empty:hidden">
      {provenCommit && (
        <li className="flex gap-2">
          <StateIcon state={landing?.unproven ? 'warning' : 'met'} />{' '}
          {landing ? (
            <span>
              <Commit sha={provenCommit} /> landed as <Commit sha={landing.commit} />
              {landing.unproven && `, unproven: ${landing.unproven}`}
            </span>
          ) : (
            <span>
              Done, on <Commit sha={provenCommit} />
            </span>
          )}
        </li>
      )}
      {[...approval, ...unmet].map(({ gate, state, message, waitsFor }) => (
        <li key={gate} className="flex gap-2">
          <StateIcon state={state} />
          <span className={`w-18 shrink-0 font-medium ${waitsFor === 'approval' ? 'text-accent' : ''}`}>
            {gate}
          </span>{' '}
          <span className="min-w-0">
            <Sentence text={message} />
          </span>
        </li>
      ))}
    </ul>
  );
}

/** `isCurrent` is false once the gates are about another commit than the one on the screen. */
export function Overview(props: { card: Card; shown: Shown; changes: Changes; isCurrent: boolean }) {
  const { card, shown, changes, isCurrent } = props;
  const { fileCount, files } = changes;
  return (
    <div className="space-y-2.5 px-4 py-3">
      <p className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <span className="font-medium text-ink">{counted(fileCount, 'file')}</span>
        <LineCounts {...changes} />
        {shown.since ? 'since' : 'from'} <Commit sha={shown.since ?? changes.base} /> to <Commit sha={shown.commit} />
        {shown.since && 'without what came from the base branch'}
      </p>
      {fileCount > files.length && (
        <p className="text-bad">
          Only the first {counted(files.length, 'file')} are shown. Read the rest on the card's branch.
        </p>
      )}
      {isCurrent && <Standing card={card} />}
      {fileCount === 0 && (
        <p className="flex flex-wrap items-center gap-2 py-6 text-muted">
          {shown.since
            ? 'The card has changed nothing since then.'
            : 'Nothing is committed yet. This page will say when something is.'}
          {shown.since && <Button onClick={() => adjustPlace({ since: undefined })}>Show all changes</Button>}
        </p>
      )}
    </div>
  );
}
