import { useState } from 'react';
import { send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { Labelled, Select, TextArea, TextInput } from '../../ui/form';
import { Page, Row, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { Time } from '../../ui/stamps';
import type { BoardSummary } from '../workspace/viewer';
import { REMOVE_SECRET, SECRETS, SET_SECRET } from './permissions.operations';
import { RemoveButton } from './remove-button';

const RECIPIENTS = [
  { value: 'agents', label: 'Agents' },
  { value: 'checks', label: 'Checks' },
  { value: 'both', label: 'Agents and checks' },
];

interface Label {
  name: string;
  givenTo: string;
}

export function SecretsPage({ board: { key } }: { board: BoardSummary }) {
  const reading = useQuery(SECRETS, { key });
  const [open, setOpen] = useState<Label>();
  return (
    <Page
      title="Secrets"
      lead="Variables for agents and checks. A value is masked in their output, and cannot be read back."
      action={<Button onClick={() => setOpen({ name: '', givenTo: 'agents' })}>Add secret</Button>}
    >
      <Reading of={reading} what="the secrets">
        {({ secrets }) => (
          <Rows empty="No secrets yet. Add one if an agent needs an API key, or the tests need a token.">
            {secrets.map(({ name, givenTo, setBy, setAt, usable }) => (
              <Row
                key={name}
                title={<code>{name}</code>}
                detail={
                  usable ? (
                    <>
                      {RECIPIENTS.find(({ value }) => value === givenTo)?.label} · set by {setBy}, <Time at={setAt} />
                    </>
                  ) : (
                    <span className="text-bad">The key that encrypted it is gone. Replace it.</span>
                  )
                }
              >
                <Button look="quiet" aria-label={`Replace ${name}`} onClick={() => setOpen({ name, givenTo })}>
                  Replace
                </Button>
                <RemoveButton
                  name={name}
                  remove={(close) => send(REMOVE_SECRET, { key, name }, close).finally(reading.reload)}
                >
                  Its value cannot be brought back. Commands that start from now on will not get it.
                </RemoveButton>
              </Row>
            ))}
          </Rows>
        )}
      </Reading>
      {open && <ValueDialog boardKey={key} secret={open} onSent={reading.reload} onClose={() => setOpen(undefined)} />}
    </Page>
  );
}

interface DialogProps {
  boardKey: string;
  secret: Label;
  onSent: () => void;
  onClose: () => void;
}

/** The value is no draft: it must not be left in the browser's storage, or go to its spelling service. */
function ValueDialog({ boardKey: key, secret, onSent, onClose }: DialogProps) {
  const [name, setName] = useState(secret.name);
  const [givenTo, setGivenTo] = useState(secret.givenTo);
  const [value, setValue] = useState('');
  const submit = () =>
    send(SET_SECRET, { key, name: name.trim(), value: value.replace(/\n$/, ''), givenTo }, onClose).finally(onSent);
  return (
    <AskDialog
      title={secret.name ? `Replace ${secret.name}` : 'Add a secret'}
      action="Save secret"
      submit={submit}
      onClose={onClose}
    >
      {!secret.name && (
        <Labelled label="Name">
          <TextInput label="Name" placeholder="NPM_TOKEN" required spellCheck={false} value={name} onText={setName} />
        </Labelled>
      )}
      <Labelled label="Value">
        <TextArea
          label="Value"
          required
          spellCheck={false}
          autoComplete="off"
          autoCapitalize="off"
          value={value}
          onText={setValue}
        />
      </Labelled>
      <Labelled label="Given to">
        <Select label="Given to" options={RECIPIENTS} value={givenTo} onText={setGivenTo} />
      </Labelled>
    </AskDialog>
  );
}
