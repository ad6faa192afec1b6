import { ArrowLeft, SquareTerminal } from 'lucide-react';
import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { LinkButton } from '../../ui/link-button';
import { adjustPlace, usePlace } from '../../ui/place';
import { Alert } from '../../ui/states';
import { closeTerminal, TERMINALS } from '../terminal/operations';
import { TerminalView } from '../terminal/terminal-view';

/** The person's terminals that resume a session, oldest first. */
export const useResumed = () => useQuery(TERMINALS, {}).data?.terminals.filter(({ sessionKey }) => sessionKey) ?? [];

/** A terminal goes on when its screen is left, so the list leads back to each. */
export function ResumedLinks() {
  const [place, terminals] = [usePlace(), useResumed()];
  if (terminals.length === 0) return null;
  return (
    <nav aria-label="Open terminals" className="flex flex-wrap gap-2">
      {terminals.map(({ id, title, ending }) => (
        <LinkButton key={id} to={{ ...place, terminal: id }}>
          <SquareTerminal /> <span className="max-w-56 truncate">{title}</span> {ending && '(ended)'}
        </LinkButton>
      ))}
    </nav>
  );
}

export function ResumedScreen({ id }: { id: string }) {
  const place = usePlace();
  const terminal = useResumed().find((one) => one.id === id);
  const [hasEnded, setEnded] = useState(false);
  const [isAsking, setAsking] = useState(false);
  const { refusal, run } = useAction();
  const close = () => closeTerminal(id);
  const leave = () => adjustPlace({ terminal: undefined }, 'replace');
  return (
    <main className="flex min-h-0 flex-1 flex-col">
      <div className="flex min-h-11 shrink-0 items-center gap-2 border-b px-2">
        <LinkButton look="quiet" to={{ ...place, terminal: undefined }}>
          <ArrowLeft /> Sessions
        </LinkButton>
        <h1 className="mr-auto truncate font-medium">{terminal?.title ?? 'Terminal'}</h1>
        <Alert message={refusal} />
        <Button onClick={() => (hasEnded ? run(close, leave) : setAsking(true))}>Close the terminal</Button>
      </div>
      <TerminalView id={id} autoFocus onEnd={() => setEnded(true)} />
      {isAsking && (
        <AskDialog
          title="Close the terminal?"
          action="Close"
          submit={close}
          onDone={leave}
          onClose={() => setAsking(false)}
        >
          <p className="text-muted">
            The agent is stopped, with all that it started. You can resume the session again.
          </p>
        </AskDialog>
      )}
    </main>
  );
}
