import { Import } from 'lucide-react';
import { counted } from '../../ui/counted';
import { Commit } from '../../ui/stamps';
import type { Card } from './card.operations';

/** Where an adopted card came from. */
export function AdoptionLine({ card: { adoption } }: { card: Card }) {
  if (!adoption) return null;
  const { agent, by, branch, commit, commits } = adoption;
  return (
    <p className="text-xs/5 wrap-anywhere text-muted">
      <Import className="mr-1.5 inline align-[-3px]" />
      From {by}’s session of {agent}
      {commit && (
        <>
          , with {counted(commits, 'commit')} of <span className="text-ink">{branch}</span>, up to{' '}
          <Commit sha={commit} />
        </>
      )}
    </p>
  );
}
