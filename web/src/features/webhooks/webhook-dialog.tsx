import { useState } from 'react';
import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { Labelled, Select, TextInput } from '../../ui/form';
import { useViewer } from '../workspace/viewer';
import { EventPicker } from './event-picker';
import { ADD, UPDATE, type EventType, type Webhook } from './operations';

export const FORMATS = [
  { value: '', label: 'Tell from the URL' },
  { value: 'standard', label: 'Standard Webhooks' },
  { value: 'slack', label: 'Slack' },
  { value: 'wecom', label: 'WeCom' },
];

interface Props {
  boardKey: string;
  /** Left out for a new one. */
  webhook?: Webhook;
  types: EventType[];
  onSecret: (secret: string | null) => void;
  onChange: () => void;
  onClose: () => void;
}

/** The URL may be a secret, so it is no draft, and is kept from the browser's spelling service. */
export function WebhookDialog({ boardKey: key, webhook, types, onSecret, onChange, onClose }: Props) {
  const { me } = useViewer();
  const [url, setUrl] = useState('');
  const [name, setName] = useState('');
  const [format, setFormat] = useState('');
  const [events, setEvents] = useState(webhook?.events);
  const [allowPrivate, setAllowPrivate] = useState(webhook?.allowPrivate ?? false);

  function submit() {
    const settings = { key, events, allowPrivate };
    if (webhook) return send(UPDATE, { ...settings, name: webhook.name, url: url.trim() || null }, onChange);
    return send(ADD, { ...settings, url, name: name.trim() || null, format: format || null }, ({ secret }) => {
      onSecret(secret);
      onChange();
    });
  }
  return (
    <AskDialog
      title={webhook ? `Edit ${webhook.name}` : 'Add a webhook'}
      action="Save webhook"
      submit={submit}
      onDone={onClose}
      onClose={onClose}
    >
      <Labelled
        label="URL"
        hint={
          webhook ? 'Leave it empty to keep the present one.' : 'It is stored encrypted. Only its host is shown again.'
        }
      >
        <TextInput
          label="URL"
          inputMode="url"
          placeholder={webhook ? `${webhook.host}/…` : 'https://hooks.slack.com/services/…'}
          required={!webhook}
          spellCheck={false}
          autoCapitalize="off"
          value={url}
          onText={setUrl}
        />
      </Labelled>
      {!webhook && (
        <div className="grid gap-3 sm:grid-cols-2">
          <Labelled label="Name">
            <TextInput label="Name" placeholder="Optional" spellCheck={false} value={name} onText={setName} />
          </Labelled>
          <Labelled label="Format">
            <Select label="Format" options={FORMATS} value={format} onText={setFormat} />
          </Labelled>
        </div>
      )}
      <EventPicker types={types} chosen={events} onChoose={setEvents} />
      {(me.isServerAdmin || webhook?.allowPrivate) && (
        <label className="flex items-start gap-2">
          <input
            type="checkbox"
            className="mt-1 accent-ink"
            checked={allowPrivate}
            onChange={() => setAllowPrivate(!allowPrivate)}
          />
          <span>
            Allow private addresses
            <span className="block text-xs text-muted">For a receiver on the server’s own machine or network.</span>
          </span>
        </label>
      )}
    </AskDialog>
  );
}
