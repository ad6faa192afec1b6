import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { send } from '../../graphql/send';
import { useQuery } from '../../graphql/use-query';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { Labelled, TextInput } from '../../ui/form';
import { Group, Page, Row, Rows } from '../../ui/page';
import { Reading } from '../../ui/reading';
import { Time } from '../../ui/stamps';
import type { BoardSummary } from '../workspace/viewer';
import { BoardField, RoleField } from './grant-fields';
import { roleNamed, TOKEN_ROLES } from './roles';
import { SecretDialog } from './secret-dialog';
import { CREATE_TOKEN, REVOKE_TOKEN, TOKENS, type Token } from './tokens.operations';

/** Such a role belongs to no board. */
const isOfServer = (role: string) => role === 'metrics';

/** One board's tokens, or with no board, all of the server's. */
export function TokensPage({ board }: { board?: BoardSummary }) {
  const reading = useQuery(TOKENS, {});
  const [isCreating, setCreating] = useState(false);
  const create = (
    <Button look="primary" onClick={() => setCreating(true)}>
      New token
    </Button>
  );
  return (
    <Page
      title="Tokens"
      lead="For the command line, CI and outside agents. A token ends when its maker is no longer an admin."
    >
      <Reading of={reading} what="the tokens">
        {({ tokens }) => (
          <Group title={board ? `For ${board.key} alone` : 'On this server'} action={create}>
            <Rows empty="No tokens yet. Create one for a CI job or an outside agent.">
              {tokens
                .filter(({ boardId }) => !board || boardId === board.key)
                .map((token) => (
                  <TokenRow key={token.id} token={token} reload={reading.reload} />
                ))}
            </Rows>
            {isCreating && (
              <NewTokenDialog boardKey={board?.key} reload={reading.reload} onClose={() => setCreating(false)} />
            )}
          </Group>
        )}
      </Reading>
    </Page>
  );
}

function TokenRow({ token, reload }: { token: Token; reload: () => void }) {
  const { id, name, role, boardId, isOwner, madeBy, createdAt } = token;
  const [isAsking, setAsking] = useState(false);
  const { label } = roleNamed(role);
  const grant = isOfServer(role) ? label : `${label} on ${boardId ?? 'every board'}`;
  const detail = isOwner ? (
    `${grant} · replaced at each start of the server`
  ) : (
    <>
      {grant} · {madeBy && `made by ${madeBy} · `}
      <Time at={createdAt} />
    </>
  );
  return (
    <Row icon={<KeyRound className="text-muted" />} title={name} detail={detail}>
      {!isOwner && (
        <Button look="quiet" aria-label={`Revoke ${name}`} onClick={() => setAsking(true)}>
          Revoke
        </Button>
      )}
      {isAsking && (
        <AskDialog
          title={`Revoke ${name}?`}
          action="Revoke"
          submit={() => send(REVOKE_TOKEN, { id }, reload)}
          onClose={() => setAsking(false)}
        >
          <p className="text-muted">
            Whatever uses it is cut off at once.{role === 'admin' && ' So are the tokens and links that it made.'}
          </p>
        </AskDialog>
      )}
    </Row>
  );
}

function NewTokenDialog({ boardKey, reload, onClose }: { boardKey?: string; reload: () => void; onClose: () => void }) {
  const [name, setName] = useState('');
  const [role, setRole] = useState('agent');
  const [board, setBoard] = useState(boardKey ?? '');
  const [made, setMade] = useState<{ name: string; token: string }>();

  if (made) {
    return (
      <SecretDialog title={`The token for ${made.name}`} secret={made.token} onClose={onClose}>
        {role === 'metrics'
          ? 'Have Prometheus send it to /metrics as a bearer token.'
          : 'Set it as SLUICE_TOKEN, or send it as a bearer token.'}
      </SecretDialog>
    );
  }
  const submit = () =>
    send(CREATE_TOKEN, { name: name.trim(), role, boardId: isOfServer(role) ? null : board || null }, (token) => {
      setMade(token);
      reload();
    });
  return (
    <AskDialog title="New token" action="Create token" submit={submit} onClose={onClose}>
      <Labelled label="Name" hint="A card’s history shows it.">
        <TextInput label="Name" required value={name} onText={setName} />
      </Labelled>
      <RoleField
        roles={TOKEN_ROLES.filter(({ value }) => !boardKey || !isOfServer(value))}
        value={role}
        onText={setRole}
      />
      {!boardKey && !isOfServer(role) && (
        <BoardField everywhere="Every board, present and future" value={board} onText={setBoard} />
      )}
    </AskDialog>
  );
}
