import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '../button';
import { useIsDark } from '../dark';
import { Spinner } from '../spinner';
import { draw, type Drawing } from './draw';

const LONGEST_CAUSE = 400;

/** A Mermaid diagram as an image, in which nothing runs or loads. `code` shows its source. */
export function Diagram({ source, code }: { source: string; code: ReactNode }) {
  const isDark = useIsDark();
  const [drawn, setDrawn] = useState<Drawing & { source: string }>();
  const [view, setView] = useState<'fitted' | 'whole' | 'source'>('fitted');
  useEffect(() => {
    const wanted = new AbortController();
    void draw(source, isDark, wanted.signal).then((drawing) => {
      if (!wanted.signal.aborted) setDrawn({ ...drawing, source });
    });
    return () => wanted.abort();
  }, [source, isDark]);

  if (drawn?.source !== source) {
    return (
      <p role="status" className="flex items-center gap-2 rounded-md border p-2.5 text-xs text-muted">
        <Spinner /> Drawing a diagram…
      </p>
    );
  }
  if (drawn.svg === undefined) {
    return (
      <figure className="space-y-1">
        {code}
        <figcaption className="text-xs whitespace-pre-wrap text-bad">
          This diagram could not be drawn. {drawn.cause.slice(0, LONGEST_CAUSE)}
        </figcaption>
      </figure>
    );
  }
  const toggle = (other: typeof view, label: string) => (
    <Button
      look="quiet"
      className="aria-pressed:text-ink"
      aria-pressed={view === other}
      onClick={() => setView(view === other ? 'fitted' : other)}
    >
      {label}
    </Button>
  );
  return (
    <figure className="pt-1">
      {view === 'source' ? (
        code
      ) : (
        <div tabIndex={0} className="max-h-[70vh] overflow-auto rounded-md border p-2.5">
          <img
            alt="Diagram"
            src={`data:image/svg+xml,${drawn.svg}`}
            className={`mx-auto ${view === 'whole' ? 'max-w-none' : ''}`}
            onError={() => setDrawn({ source, cause: 'Its picture is not valid SVG.' })}
          />
        </div>
      )}
      <div className="flex justify-end">
        {toggle('whole', 'Full size')}
        {toggle('source', 'Source')}
      </div>
    </figure>
  );
}
