import { Mail } from 'lucide-react';
import { useState } from 'react';
import { send } from '../../graphql/send';
import { AskDialog } from '../../ui/ask-dialog';
import { Button } from '../../ui/button';
import { Labelled, TextInput, useAction } from '../../ui/form';
import { Group, Row, Rows } from '../../ui/page';
import { usePlace } from '../../ui/place';
import { Time } from '../../ui/stamps';
import { Alert } from '../../ui/states';
import { useViewer } from '../workspace/viewer';
import { BoardField, RoleField } from './grant-fields';
import { INVITE, REVOKE_INVITATION, type Invitation } from './people.operations';
import { PERSON_ROLES, roleNamed } from './roles';
import { SecretDialog } from './secret-dialog';

export function Invitations({ invitations, reload }: { invitations: Invitation[]; reload: () => void }) {
  const { refusal, run } = useAction();
  if (invitations.length === 0) return null;
  return (
    <Group title="Invited" lead="To replace a lost link, invite the person again.">
      <Rows empty="">
        {invitations.map(({ id, email, role, boardId, madeBy, expiresAt }) => (
          <Row
            key={id}
            icon={<Mail className="mx-0.75 text-muted" />}
            title={email}
            detail={
              <>
                {roleNamed(role).label} of {boardId ?? 'the server'} · invited by {madeBy} · until{' '}
                <Time at={expiresAt} />
              </>
            }
          >
            <Button
              look="quiet"
              aria-label={`Withdraw the invitation of ${email}`}
              onClick={() => run(() => send(REVOKE_INVITATION, { id }, reload))}
            >
              Withdraw
            </Button>
          </Row>
        ))}
      </Rows>
      <Alert message={refusal} />
    </Group>
  );
}

interface InviteProps {
  /** Without it, the admin chooses a board, or the whole server. */
  boardKey?: string;
  reload: () => void;
}

export function InviteButton(props: InviteProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look="primary" onClick={() => setOpen(true)}>
        Invite
      </Button>
      {isOpen && <InviteDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function InviteDialog({ boardKey, reload, onClose }: InviteProps & { onClose: () => void }) {
  const { boards } = useViewer();
  const here = usePlace().board;
  const [email, setEmail] = useState('');
  const [board, setBoard] = useState(boardKey ?? here ?? boards[0]?.key ?? '');
  const [role, setRole] = useState('member');
  const [made, setMade] = useState<{ email: string; url: string }>();

  if (made) {
    return (
      <SecretDialog title="Pass this link on" secret={made.url} onClose={onClose}>
        Sluice sends no mail. Give the link to {made.email}, and to nobody else. It works once, within 7 days.
      </SecretDialog>
    );
  }
  const submit = () =>
    send(INVITE, board ? { email, role, boardId: board } : { email, role: 'admin' }, (invitation) => {
      setMade(invitation);
      reload();
    });
  return (
    <AskDialog
      title={boardKey ? `Invite to ${boardKey}` : 'Invite'}
      action="Create link"
      submit={submit}
      onClose={onClose}
    >
      <Labelled label="Email">
        <TextInput label="Email" inputMode="email" autoCapitalize="none" required value={email} onText={setEmail} />
      </Labelled>
      {!boardKey && (
        <BoardField
          everywhere="The whole server, as an admin"
          hint="An admin of the server can add agents, and so run commands on it."
          value={board}
          onText={setBoard}
        />
      )}
      {board && <RoleField roles={PERSON_ROLES} value={role} onText={setRole} />}
    </AskDialog>
  );
}
