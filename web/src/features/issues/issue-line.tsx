import { ArrowUpRight, CircleCheck, CircleDot } from 'lucide-react';
import type { Card } from '../card/card.operations';

/** Where an imported card came from. Once closing the issue needs a person, the card's banner tells of that. */
export function IssueLine({ card: { issue, attention } }: { card: Card }) {
  if (!issue) return null;
  const { number, url, author, closed, trouble } = issue;
  return (
    <div className="text-xs/5 text-muted">
      <p className="flex flex-wrap items-center gap-x-1.5">
        {closed ? <CircleCheck /> : <CircleDot />}
        {url ? (
          <a href={url} target="_blank" rel="noreferrer" className="inline-flex items-center gap-0.5 text-ink link">
            Issue #{number} <ArrowUpRight className="size-3! text-muted" />
          </a>
        ) : (
          `Issue #${number}`
        )}
        <span>
          by {author}
          {closed && ', closed when the card landed'}
        </span>
      </p>
      {attention?.reason !== 'issue' && trouble && <p className="whitespace-pre-wrap">{trouble}</p>}
    </div>
  );
}
