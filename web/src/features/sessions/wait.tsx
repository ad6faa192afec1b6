import { send } from '../../graphql/send';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Spelled } from '../../ui/spelled';
import { Alert } from '../../ui/states';
import { DISMISS_SESSION, type Listed } from './sessions.operations';

/** What a session waits to have approved. Only its own terminal can answer. */
export function Wait({ session, onDismissed }: { session: Listed; onDismissed: () => void }) {
  const { key, detail, machine, isMine, owner } = session;
  return (
    <div className="space-y-2 rounded-lg border border-accent/35 bg-accent-wash p-3">
      <p className="font-medium text-accent">It waits for {isMine ? 'your' : `${owner}’s`} approval</p>
      {detail && (
        <code className="block text-xs/5">
          <Spelled text={detail} />
        </code>
      )}
      {isMine && (
        <div className="flex flex-wrap items-center justify-between gap-2">
          <p className="text-xs text-muted">Answer in its terminal{machine && `, on ${machine}`}.</p>
          <DismissButton sessionKey={key} onDone={onDismissed} />
        </div>
      )}
    </div>
  );
}

export function DismissButton({ sessionKey: key, onDone }: { sessionKey: string; onDone: () => void }) {
  const { busy, refusal, run } = useAction();
  return (
    <>
      <Alert message={refusal} />
      <Button
        look="quiet"
        title="It shows as idle until its next event. The agent is told nothing."
        aria-busy={busy}
        onClick={() => run(() => send(DISMISS_SESSION, { key }, onDone))}
      >
        Dismiss
      </Button>
    </>
  );
}
