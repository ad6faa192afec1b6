import { useQuery } from '../../graphql/use-query';
import { Button } from '../../ui/button';
import { Select } from '../../ui/form';
import { Group, Rows } from '../../ui/page';
import { Pager } from '../../ui/pager';
import { adjustPlace, usePlace } from '../../ui/place';
import { Reading, usePolling } from '../../ui/reading';
import { MessageRow } from './message-row';
import { LOG } from './operations';

const STATES = [
  { value: '', label: 'All states' },
  { value: 'pending', label: 'Pending' },
  { value: 'sent', label: 'Sent' },
  { value: 'failed', label: 'Failed' },
];

interface Props {
  boardKey: string;
  revision: number;
  onChange: () => void;
}

export function MessageLog({ names, ...props }: Props & { names: string[] }) {
  const { webhook, state, after } = usePlace();
  const name = names.find((one) => one === webhook);
  const webhooks = [{ value: '', label: 'All webhooks' }, ...names.map((one) => ({ value: one, label: one }))];
  return (
    <Group
      title="Log"
      lead="Messages of the last 30 days, newest first."
      action={
        <Button look="quiet" onClick={props.onChange}>
          Refresh
        </Button>
      }
    >
      <div className="grid max-w-md grid-cols-2 gap-2">
        <Select
          label="Webhook"
          options={webhooks}
          value={name ?? ''}
          onText={(chosen) => adjustPlace({ webhook: chosen, after: undefined })}
        />
        <Select
          label="State"
          options={STATES}
          value={state ?? ''}
          onText={(chosen) => adjustPlace({ state: chosen, after: undefined })}
        />
      </div>
      <Messages key={[name, state, after].join()} filter={{ name, state, after }} {...props} />
    </Group>
  );
}

type Filter = Record<'name' | 'state' | 'after', string | undefined>;

function Messages({ boardKey, revision, onChange, filter }: Props & { filter: Filter }) {
  const reading = useQuery(LOG, { key: boardKey, ...filter }, String(revision));
  // Later retries are minutes or hours apart, and not worth watching for.
  const isSending = reading.data?.webhookLog.messages.some(
    ({ nextAttemptAt }) => nextAttemptAt && isSoon(nextAttemptAt),
  );
  usePolling(isSending === true && !reading.problem, onChange);
  const empty = Object.values(filter).some(Boolean)
    ? 'Nothing matches. Clear a filter to see more.'
    : 'Nothing has been sent yet. Press Test to try a webhook.';
  return (
    <Reading of={reading} what="the log">
      {({ webhookLog: { messages, next } }) => (
        <>
          <Rows empty={empty}>
            {messages.map((message) => (
              <MessageRow key={message.id} boardKey={boardKey} message={message} onChange={onChange} />
            ))}
          </Rows>
          <Pager next={next} />
        </>
      )}
    </Reading>
  );
}

const isSoon = (time: string) => Date.parse(time) < Date.now() + 10_000;
