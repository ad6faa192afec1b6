import type { Strip } from './board.operations';

// Each state has a shape of its own, so that colour is never the only sign.
const HOLLOW = 'h-1.25 border border-muted/60';
const SEGMENTS: Partial<Record<string, string>> = {
  met: 'h-0.75 bg-good',
  waived: 'h-0.75 bg-[repeating-linear-gradient(90deg,var(--color-good)_0_3px,transparent_0_5px)]',
  failed: 'h-1.5 bg-[repeating-linear-gradient(120deg,var(--color-bad)_0_3px,transparent_0_4.5px)]',
  stale: 'h-1.25 border border-dashed border-muted',
  running:
    'h-1.25 border border-muted bg-linear-to-r from-muted from-50% to-transparent to-50% motion-safe:animate-pulse',
};

/** One segment for each gate of the next forward move, or a faint line until they are known. */
export function GateStrip({ gates }: { gates?: Strip['gates'] }) {
  return (
    <span className="flex h-3.5 items-center gap-0.75">
      {!gates && <span className="h-0.75 w-14 rounded-full bg-ink/10" />}
      {gates?.map(({ gate, state }) => (
        <span
          key={gate}
          role="img"
          aria-label={`${gate} ${state},`}
          title={`${gate}: ${state}`}
          className={`relative max-w-7 flex-1 rounded-full after:absolute after:-inset-x-0.5 after:-inset-y-1.5 ${SEGMENTS[state] ?? HOLLOW}`}
        />
      ))}
    </span>
  );
}
