import { SquareTerminal } from 'lucide-react';
import { Button } from '../../ui/button';
import { CopyButton, NOT_COPIED, useCopy } from '../../ui/copy';
import { useAction } from '../../ui/form';
import { adjustPlace } from '../../ui/place';
import { Section } from '../../ui/section';
import { Alert } from '../../ui/states';
import { openTerminal } from '../terminal/operations';
import { useResumed } from './resumed';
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
      {session.isLocal && <ResumeHere session={session} />}
    </Section>
  );
}

function ResumeHere({ session: { key, state } }: { session: Session }) {
  const open = useResumed().find(({ sessionKey, ending }) => sessionKey === key && !ending);
  const { busy, refusal, run } = useAction();
  async function resume() {
    const terminal = open ?? (await openTerminal({ kind: 'resume', sessionKey: key }));
    if (typeof terminal === 'string') return terminal;
    adjustPlace({ terminal: terminal.id });
    return undefined;
  }
  const isElsewhere = !open && state !== 'past' && state !== 'closed';
  return (
    <>
      <Button aria-busy={busy} onClick={() => run(resume)}>
        <SquareTerminal /> {open ? 'Open its terminal' : 'Resume here'}
      </Button>
      {isElsewhere && (
        <p className="text-xs text-muted">It may still be open in another terminal. End it there first.</p>
      )}
      <Alert message={refusal} />
    </>
  );
}
