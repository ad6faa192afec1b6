import { useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { useCommands } from '../../ui/commands';
import { Page, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { SecretDialog } from '../team/secret-dialog';
import type { BoardSummary } from '../workspace/viewer';
import { MessageLog } from './message-log';
import { WEBHOOKS, type Webhook } from './operations';
import { WebhookDialog } from './webhook-dialog';
import { WebhookRow } from './webhook-row';

export function WebhooksPage({ board: { key } }: { board: BoardSummary }) {
  const [revision, setRevision] = useState(0);
  const reading = useQuery(WEBHOOKS, { key }, String(revision));
  const [open, setOpen] = useState<Webhook | 'new'>();
  const [secret, setSecret] = useState<string | null>(null);
  const shared = { boardKey: key, onChange: () => setRevision((last) => last + 1) };
  useCommands('Webhooks', [{ label: 'Add a webhook', run: () => setOpen('new') }]);

  return (
    <Page
      title="Webhooks"
      lead="Tell Slack, WeCom or a service of your own what happens on this board."
      action={<Button onClick={() => setOpen('new')}>Add webhook</Button>}
    >
      <Reading of={reading} what="the webhooks">
        {({ webhooks, webhookEventTypes }) => (
          <>
            <Rows empty="No webhooks yet. Add a Slack or WeCom URL, and a card that needs a person will reach your phone.">
              {webhooks.map((one) => (
                <WebhookRow key={one.name} webhook={one} onEdit={() => setOpen(one)} onSecret={setSecret} {...shared} />
              ))}
            </Rows>
            {webhooks.length > 0 && (
              <MessageLog names={webhooks.map(({ name }) => name)} revision={revision} {...shared} />
            )}
            {open && (
              <WebhookDialog
                webhook={open === 'new' ? undefined : open}
                types={webhookEventTypes}
                onSecret={setSecret}
                onClose={() => setOpen(undefined)}
                {...shared}
              />
            )}
          </>
        )}
      </Reading>
      {secret && (
        <SecretDialog title="Signing secret" secret={secret} onClose={() => setSecret(null)}>
          Give it to the receiver. With it, any Standard Webhooks library can check that a message came from Sluice.
        </SecretDialog>
      )}
    </Page>
  );
}
