import { useState } from 'react';
import stripAnsi from 'strip-ansi';
import { Button } from './button';

const PORTION = 50_000;

/** What a command printed. Of a long text it shows the end, where a failure is told. */
export function Output({ text }: { text: string }) {
  const [length, setLength] = useState(PORTION);
  return (
    <pre
      tabIndex={0}
      className="max-h-56 overflow-y-auto rounded-md border bg-sunken p-2.5 font-mono text-[11px]/4 whitespace-pre-wrap"
    >
      {text.length > length && (
        <Button className="mb-2 flex! font-sans" onClick={() => setLength(length + PORTION)}>
          Show earlier
        </Button>
      )}
      {stripAnsi(text.slice(-length)).trimEnd()}
    </pre>
  );
}
