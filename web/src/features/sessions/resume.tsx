import { CopyButton, NOT_COPIED, useCopy } from '../../ui/copy';
import { Section } from '../../ui/section';
import type { Session } from './sessions.operations';
import { shellLine } from './words';

export function Resume({ session }: { session: Session }) {
  const { cwd, machine, resumeCommand } = session;
  const line = shellLine(cwd, resumeCommand ?? []);
  const { state, shown, copy } = useCopy(line);
  if (!resumeCommand) return null;
  return (
    <Section title="Resume" note={machine && `on ${machine}`}>
      <div className="flex items-start gap-2">
        <code
          ref={shown}
          className="block flex-1 rounded-md border bg-sunken px-3 py-1 text-xs/5 whitespace-pre-wrap select-all"
        >
          {line}
        </code>
        <CopyButton isDone={state === 'done'} onCopy={copy} />
      </div>
      {state === 'failed' && (
        <p role="status" className="text-xs text-muted">
          {NOT_COPIED}
        </p>
      )}
    </Section>
  );
}
