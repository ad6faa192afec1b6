import { send } from '../../graphql/send';
import { Button } from '../../ui/button';
import { Fold } from '../../ui/fold';
import { useAction } from '../../ui/form';
import { Output } from '../../ui/output';
import { PlaceLink } from '../../ui/place';
import { Spinner } from '../../ui/spinner';
import { Time } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import { Alert } from '../../ui/states';
import { REDELIVER, type Message } from './operations';

const ICONS: Partial<Record<string, string>> = { sent: 'pass', failed: 'failed' };

interface Props {
  boardKey: string;
  message: Message;
  onChange: () => void;
}

export function MessageRow({ boardKey: key, message, onChange }: Props) {
  const { id, webhook, type, card, at, state, error, nextAttemptAt, attempts, body } = message;
  const { busy, refusal, run } = useAction();
  const outcome = error ?? (state === 'sent' ? `Sent in ${attempts.at(-1)?.ms} ms` : 'Not sent yet');
  const summary = (
    <>
      <StateIcon state={ICONS[state] ?? 'queued'} />
      <span className="min-w-0 flex-1">
        <span className="flex items-baseline gap-2">
          <code className="truncate">{type}</code>
          <span className="shrink-0 text-xs text-muted">{card}</span>
        </span>
        <span className="block truncate text-xs/5 text-muted">
          {webhook} · {outcome}
        </span>
      </span>
      <Time at={at} />
    </>
  );
  return (
    <li className="px-3.5 py-1.5">
      <Fold summary={summary}>
        <div className="space-y-2 pl-5.5 text-xs/5">
          <ol aria-label="Attempts" className="space-y-1.5 empty:hidden">
            {attempts.map((attempt) => (
              <Attempt key={attempt.at} {...attempt} />
            ))}
          </ol>
          {state === 'pending' && (
            <p className="text-muted">
              {nextAttemptAt ? (
                <>
                  Next attempt: <Time at={nextAttemptAt} />
                </>
              ) : (
                'It waits until the webhook is turned on.'
              )}
            </p>
          )}
          <Fold summary={<span className="text-muted">Request</span>}>
            <Output text={`webhook-id: ${id}\n\n${JSON.stringify(body, null, 2)}`} />
          </Fold>
          <div className="flex items-center gap-3">
            <Button aria-busy={busy} onClick={() => run(() => send(REDELIVER, { key, id }, onChange))}>
              {busy && <Spinner />} {state === 'pending' ? 'Send now' : 'Redeliver'}
            </Button>
            {card && (
              <PlaceLink to={{ board: key, card }} className="link">
                Open {card}
              </PlaceLink>
            )}
          </div>
          <Alert message={refusal} />
        </div>
      </Fold>
    </li>
  );
}

function Attempt({ at, ms, status, error, answer }: Message['attempts'][number]) {
  return (
    <li className="flex items-baseline gap-3">
      <Time at={at} />
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className={error ? 'text-bad' : ''}>{error ?? `It answered ${status}.`}</p>
        {answer && <code className="block text-[11px]/4 text-muted">{answer}</code>}
      </div>
      <span className="shrink-0 text-muted tabular-nums">{ms} ms</span>
    </li>
  );
}
