import stripAnsi from 'strip-ansi';

/** What a command printed. */
export function Output({ text }: { text: string }) {
  return (
    <pre
      tabIndex={0}
      className="max-h-56 overflow-y-auto rounded-md border bg-sunken p-2.5 font-mono text-[11px]/4 whitespace-pre-wrap"
    >
      {stripAnsi(text).trimEnd()}
    </pre>
  );
}
