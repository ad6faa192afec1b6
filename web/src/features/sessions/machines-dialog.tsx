import { useState } from 'react';
import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED, send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { OpenDialog } from '../../ui/dialog.open';
import { Form, TextInput, useAction } from '../../ui/form';
import { Row, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { Time } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { SecretDialog } from '../team/secret-dialog';
import { shellLine } from './words';

const KEYS = graphql(`
  query SessionKeys {
    sessionKeys {
      id
      machine
      createdAt
      lastUsedAt
    }
  }
`);

const CREATE_KEY = graphql(
  `
    mutation CreateSessionKey($machine: String!) {
      result: createSessionKey(machine: $machine) {
        __typename
        ... on NewSessionKey {
          machine
          secret
        }
        ...Refused
      }
    }
  `,
  [REFUSED],
);

const REVOKE_KEY = graphql(
  `
    mutation RevokeSessionKey($id: String!) {
      result: revokeSessionKey(id: $id) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export function MachinesDialog({ onClose }: { onClose: () => void }) {
  const keys = useQuery(KEYS, {});
  const [machine, setMachine] = useState('');
  const [made, setMade] = useState<{ machine: string; secret: string }>();
  const { busy, refusal, run } = useAction();

  if (made) {
    const command = `SLUICE_URL=${shellLine('', [location.origin])} SLUICE_TOKEN=${made.secret} sluice hooks install`;
    return (
      <SecretDialog title={`Run this on ${made.machine}`} secret={command} onClose={onClose}>
        It adds hooks to Claude Code, Codex and Gemini CLI, and keeps your other settings. Afterwards,{' '}
        <code>sluice sessions sync</code> sends that machine’s past sessions.
      </SecretDialog>
    );
  }
  return (
    <OpenDialog title="Connect a machine" onClose={onClose}>
      <Form onSubmit={() => run(() => send(CREATE_KEY, { machine }, setMade))}>
        <p className="text-muted">A machine gets a key that can report your sessions, and do nothing else.</p>
        <div className="flex items-center gap-2">
          <TextInput
            label="The machine’s name"
            placeholder="Its name, such as laptop"
            required
            value={machine}
            onText={setMachine}
          />
          <Button look="primary" type="submit" aria-busy={busy}>
            Make a key
          </Button>
        </div>
        <Alert message={refusal} />
      </Form>
      <h3 className="mt-5 mb-2 font-semibold">Your keys</h3>
      <Reading of={keys} what="your keys">
        {({ sessionKeys }) => (
          <Rows empty="No machine has one yet.">
            {sessionKeys.map((key) => (
              <KeyRow key={key.id} of={key} onRevoked={keys.reload} />
            ))}
          </Rows>
        )}
      </Reading>
      <div className="mt-3 flex justify-end">
        <Button onClick={onClose}>Done</Button>
      </div>
    </OpenDialog>
  );
}

function KeyRow({ of, onRevoked }: { of: ResultOf<typeof KEYS>['sessionKeys'][number]; onRevoked: () => void }) {
  const { id, machine, createdAt, lastUsedAt } = of;
  const [isAsking, setAsking] = useState(false);
  const detail = (
    <>
      Made <Time at={createdAt} /> · {lastUsedAt ? 'last used ' : 'never used'}
      {lastUsedAt && <Time at={lastUsedAt} />}
    </>
  );
  return (
    <Row title={machine} detail={detail}>
      <Button look="quiet" aria-label={`Revoke ${machine}`} onClick={() => setAsking(true)}>
        Revoke
      </Button>
      {isAsking && (
        <AskDialog
          title={`Revoke the key of ${machine}?`}
          action="Revoke"
          submit={() => send(REVOKE_KEY, { id }, onRevoked)}
          onClose={() => setAsking(false)}
        >
          <p className="text-muted">
            It can report nothing more. Its agents go on working, and its sessions stay here.
          </p>
        </AskDialog>
      )}
    </Row>
  );
}
