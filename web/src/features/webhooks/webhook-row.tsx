import { Ellipsis } from 'lucide-react';
import { useState } from 'react';
import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { useAction } from '../../ui/form';
import { Menu } from '../../ui/menu';
import { Row } from '../../ui/page';
import { Spinner } from '../../ui/spinner';
import { Tag } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { summaryOf } from './event-picker';
import { REDELIVER_FAILED, REMOVE, ROTATE, TEST, UPDATE, type Webhook } from './operations';
import { FORMATS } from './webhook-dialog';

interface Props {
  boardKey: string;
  webhook: Webhook;
  onEdit: () => void;
  onSecret: (secret: string | null) => void;
  onChange: () => void;
}

export function WebhookRow({ boardKey: key, webhook, onEdit, onSecret, onChange }: Props) {
  const { name, format, host, events, allowPrivate, enabled, trouble, pending, failed } = webhook;
  const { busy, refusal, run } = useAction();
  const [asking, setAsking] = useState<'rotate' | 'remove'>();
  const [tested, setTested] = useState<string>();
  const [which, close] = [{ key, name }, () => setAsking(undefined)];

  function act(request: () => Promise<string | undefined>) {
    setTested(undefined);
    run(request);
  }
  function showTest({ error }: { error: string | null }) {
    setTested(error ? 'The test was not taken.' : 'The test was taken.');
    onChange();
  }
  const items = [
    { label: 'Edit', onSelect: onEdit },
    {
      label: enabled ? 'Turn off' : 'Turn on',
      onSelect: () => act(() => send(UPDATE, { ...which, enabled: !enabled }, onChange)),
    },
    failed > 0 && {
      label: 'Redeliver all that failed',
      onSelect: () => act(() => send(REDELIVER_FAILED, which, onChange)),
    },
    format === 'standard' && { label: 'Rotate secret', onSelect: () => setAsking('rotate') },
    { label: 'Remove', apart: true, onSelect: () => setAsking('remove') },
  ].filter((item) => item !== false);
  const facts = [host, summaryOf(events), pending > 0 && `${pending} pending`, failed > 0 && `${failed} failed`];

  return (
    <Row
      title={
        <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="min-w-0 truncate">{name}</span>
          {format !== 'standard' && <Tag>{FORMATS.find(({ value }) => value === format)?.label ?? format}</Tag>}
          {allowPrivate && <Tag>Private addresses</Tag>}
          {!enabled && <Tag>Off</Tag>}
        </span>
      }
      detail={
        <div className="wrap-anywhere">
          <p>{facts.filter(Boolean).join(' · ')}</p>
          <p role="status">{tested}</p>
          {trouble && <p className={enabled || failed > 0 ? 'text-bad' : ''}>{trouble}</p>}
          <Alert message={refusal} />
        </div>
      }
    >
      {busy && <Spinner />}
      <Button look="quiet" aria-label={`Test ${name}`} onClick={() => act(() => send(TEST, which, showTest))}>
        Test
      </Button>
      <Menu look="quiet" chevron={false} aria-label={`More for ${name}`} items={items}>
        <Ellipsis />
      </Menu>
      {asking === 'rotate' && (
        <AskDialog
          title={`Rotate the secret of ${name}?`}
          action="Rotate"
          submit={() => send(ROTATE, which, ({ secret }) => onSecret(secret))}
          onDone={close}
          onClose={close}
        >
          <p className="text-muted">For 24 hours, messages are signed with both the new secret and the present one.</p>
        </AskDialog>
      )}
      {asking === 'remove' && (
        <AskDialog
          title={`Remove ${name}?`}
          action="Remove"
          submit={() => send(REMOVE, which, onChange)}
          onDone={close}
          onClose={close}
        >
          <p className="text-muted">Its log goes with it, and its pending messages are never sent.</p>
        </AskDialog>
      )}
    </Row>
  );
}
