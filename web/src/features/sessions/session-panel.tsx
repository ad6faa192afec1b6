import { X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { Pending } from '../../ui/pending';
import { adjustPlace } from '../../ui/place';
import { Section } from '../../ui/section';
import { Spelled } from '../../ui/spelled';
import { Banner } from '../../ui/states';
import type { BoardSummary } from '../workspace/viewer';
import { Adoption } from './adoption';
import { Resume } from './resume';
import { FORGET_SESSION, SESSION, type Session } from './sessions.operations';
import { Sharing } from './sharing';
import { stateOf, WAITING } from './states';
import { DismissButton, Wait } from './wait';
import { titleOf } from './words';

interface Props {
  sessionKey: string;
  /** The one that is offered first. */
  board: BoardSummary | undefined;
  /** Changes whenever the session may have. */
  revision: string;
  nameOf: (tool: string) => string;
  onChanged: () => void;
}

export function SessionPanel({ sessionKey, board, revision, nameOf, onChanged }: Props) {
  const { data, problem, reload } = useQuery(SESSION, { key: sessionKey }, revision);
  // One that was forgotten, or made private again, leaves the screen.
  const session = problem?.unreachable === false ? undefined : data?.agentSession;

  const body = useRef<HTMLDivElement>(null);
  useEffect(() => body.current?.focus(), []);
  function close() {
    adjustPlace({ session: undefined });
    document.querySelector<HTMLElement>(`[data-row="${CSS.escape(sessionKey)}"]`)?.focus();
  }
  useCommands('Session', [{ label: 'Close the session', key: 'Escape', run: close }]);

  return (
    <aside
      aria-label="Session"
      className="flex shrink-0 flex-col bg-raised max-md:fixed max-md:inset-0 max-md:z-10 md:w-[clamp(24rem,38vw,36rem)] md:border-l"
    >
      <div className="flex h-10 shrink-0 items-center gap-1.5 border-b pr-2.5 pl-5 text-xs text-muted pointer-coarse:h-12">
        {session && stateOf(session.state).icon}
        <span className="mr-auto font-medium text-ink">{session && stateOf(session.state).name}</span>
        {session?.isMine && session.state === 'working' && <DismissButton sessionKey={sessionKey} onDone={onChanged} />}
        {session?.isMine && !session.isLocal && (
          <ForgetButton
            sessionKey={sessionKey}
            onDone={() => {
              close();
              onChanged();
            }}
          />
        )}
        <Button look="quiet" aria-label="Close" title="Close (Esc)" className="px-1.5!" onClick={close}>
          <X />
        </Button>
      </div>
      {session && problem && <Banner>This may be out of date. {problem.message}</Banner>}
      <div ref={body} tabIndex={-1} className="relative flex min-h-0 flex-1 flex-col overflow-y-auto outline-none">
        {!session && <Pending what="the session" problem={problem} retry={reload} />}
        {session && (
          <div>
            <div className="space-y-3 px-5 py-4">
              <h2 className="text-base font-semibold">{titleOf(session)}</h2>
              {session.state === WAITING && <Wait session={session} onDismissed={onChanged} />}
            </div>
            <Prompt title="First prompt" text={session.firstPrompt} />
            {session.state !== WAITING && !session.firstPrompt.startsWith(session.detail ?? '') && (
              <Prompt title="Latest prompt" text={session.detail} />
            )}
            {session.isMine && <Resume session={session} />}
            <Adoption session={session} board={board} />
            {session.isMine && <Sharing session={session} board={board} onChanged={onChanged} />}
            <Section title="Details">
              <Facts session={session} tool={nameOf(session.agent)} />
            </Section>
          </div>
        )}
      </div>
    </aside>
  );
}

function Facts({ session, tool }: { session: Session; tool: string }) {
  const facts = {
    Owner: !session.isMine && `${session.owner}, who shared it with ${session.sharedWith}`,
    Tool: tool,
    Folder: session.cwd,
    Branch: session.branch,
    Machine: session.machine,
    Started: new Date(session.startedAt).toLocaleString(),
    Updated: new Date(session.updatedAt).toLocaleString(),
    Id: session.id,
  };
  return (
    <dl className="grid grid-cols-[4.5rem_1fr] text-xs/6">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name} className="contents">
              <dt className="text-muted">{name}</dt>
              <dd>{name === 'Folder' || name === 'Branch' ? <Spelled text={value} /> : value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Prompt({ title, text }: { title: string; text: string | null }) {
  if (!text) return null;
  return (
    <Section title={title}>
      <p tabIndex={0} className="max-h-48 overflow-y-auto whitespace-pre-wrap">
        {text}
      </p>
    </Section>
  );
}

function ForgetButton({ sessionKey: key, onDone }: { sessionKey: string; onDone: () => void }) {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button look="quiet" onClick={() => setAsking(true)}>
        Forget…
      </Button>
      {isAsking && (
        <AskDialog
          title="Forget this session?"
          action="Forget"
          submit={() => send(FORGET_SESSION, { key }, onDone)}
          onClose={() => setAsking(false)}
        >
          <p className="text-muted">
            Sluice deletes what it knows of it. Its tool keeps it, and it comes back with its next event or sync.
          </p>
        </AskDialog>
      )}
    </>
  );
}
