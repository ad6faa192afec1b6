import { Clock, Dices } from 'lucide-react';
import type { Evidence } from './card.operations';

/** Why a record counts for less than it seems to, if it does. */
export function Doubt({ record: { stale, flaky } }: { record: Evidence }) {
  if (!stale && !flaky) return null;
  return (
    <p className="mt-1 mb-2 flex gap-1.5 rounded-md border bg-sunken px-2 py-1 text-xs/5">
      {stale ? <Clock className="mt-0.75" /> : <Dices className="mt-0.75" />}
      <span>
        <strong className="font-medium">{stale ? 'Stale.' : 'Flaky.'}</strong>{' '}
        <span className="text-muted">{stale ?? 'The same files failed before they passed.'}</span>
      </span>
    </p>
  );
}
