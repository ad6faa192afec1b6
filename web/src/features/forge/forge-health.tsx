import { useState } from 'react';
import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Row } from '../../ui/page';
import { Time } from '../../ui/stamps';
import { StateIcon } from '../../ui/state-icon';
import { Alert } from '../../ui/states';
import { SecretDialog } from '../team/secret-dialog';
import { SET_UP_WEBHOOK, type Connection } from './forge.operations';

export function PollingRow({ connection }: { connection: Connection }) {
  const { pollSeconds, polledAt, failure, failingSince, limitedUntil } = connection;
  const state = limitedUntil ? 'stale' : failure ? 'failed' : polledAt ? 'met' : 'waiting';
  return (
    <Row
      icon={<StateIcon state={state} />}
      title="Polling"
      detail={
        <>
          Every {pollSeconds} s ·{' '}
          {polledAt ? (
            <>
              last answered <Time at={polledAt} />
            </>
          ) : (
            'not answered yet'
          )}
          {limitedUntil ? (
            <p>
              Rate limited until <Time at={limitedUntil} />. Cards may be out of date until then.
            </p>
          ) : (
            failure && (
              <p className="text-bad">
                {failure}{' '}
                {failingSince && (
                  <span className="text-muted">
                    Since <Time at={failingSince} />
                  </span>
                )}
              </p>
            )
          )}
        </>
      }
    />
  );
}

export function WebhookRow({ connection, isAdmin }: { connection: Connection; isAdmin: boolean }) {
  const { boardId: key, webhookUrl, webhookAt, canCreateWebhook } = connection;
  const { busy, refusal, run } = useAction();
  const [isCreated, setCreated] = useState(false);
  const create = () => run(() => send(SET_UP_WEBHOOK, { key }, () => setCreated(true)));
  const silence = canCreateWebhook
    ? 'None has arrived since the server started. Polling works without one.'
    : 'The forge cannot reach this server, which has no SLUICE_PUBLIC_URL. Polling works without one.';
  return (
    <Row
      icon={<StateIcon state={webhookAt ? 'met' : 'waiting'} />}
      title="Webhook"
      detail={
        <>
          <p role="status">
            {webhookAt ? (
              <>
                Last arrived <Time at={webhookAt} />
              </>
            ) : (
              !isCreated && silence
            )}
            {isCreated && `${webhookAt ? ' · ' : ''}Created on the forge.`}
          </p>
          {isAdmin && <code className="break-all select-all">{webhookUrl}</code>}
          <Alert message={refusal} />
        </>
      }
    >
      {isAdmin && (
        <>
          <ByHand boardKey={key} url={webhookUrl} />
          {canCreateWebhook && (
            <Button aria-busy={busy} onClick={create}>
              {isCreated || webhookAt ? 'Create again' : 'Create webhook'}
            </Button>
          )}
        </>
      )}
    </Row>
  );
}

function ByHand({ boardKey: key, url }: { boardKey: string; url: string }) {
  const [step, setStep] = useState<{ secret?: string | null }>();
  const close = () => setStep(undefined);
  const renew = () =>
    send(SET_UP_WEBHOOK, { key, byHand: true }, ({ webhookSecret }) => setStep({ secret: webhookSecret }));
  return (
    <>
      <Button look="quiet" onClick={() => setStep({})}>
        Set up by hand
      </Button>
      {step && !step.secret && (
        <AskDialog title="Make a new secret?" action="Make secret" submit={renew} onClose={close}>
          <p className="text-muted">You enter it on the forge. A webhook that is signed with the old one is refused.</p>
        </AskDialog>
      )}
      {step?.secret && (
        <SecretDialog title="The webhook’s secret" secret={step.secret} onClose={close}>
          On the forge, send JSON for pushes, checks, pull requests, reviews, comments and issues to{' '}
          <code className="break-all text-ink select-all">{url}</code>, with this secret.
        </SecretDialog>
      )}
    </>
  );
}
