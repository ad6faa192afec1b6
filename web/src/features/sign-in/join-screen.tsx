import { useState } from 'react';
import { useDraft } from '../../ui/draft';
import { Form, Labelled, TextInput, useAction } from '../../ui/form';
import { PasswordField, PasswordOwner } from '../../ui/password-field';
import { Alert } from '../../ui/states';
import { enter, leaveForProvider, useAuth, type Ways } from './auth';
import { Doorway, Or, Unready, WideButton } from './doorway';

interface Invitation {
  email: string;
  role: string;
  boardId: string | null;
  madeBy: string;
  /** What the invitee must still make or do. */
  needs: 'account' | 'sign-in' | 'nothing';
}

export function JoinScreen({ code, ways: { provider, refusal: earlier } }: { code: string; ways: Ways }) {
  const asked = useAuth<Invitation>('invitation', code);
  const [name, setName] = useDraft('own-name');
  const [password, setPassword] = useState('');
  const own = useAction();
  const outside = useAction();
  if (!asked.reply?.data) return <Unready title="This invitation did not open" {...asked} />;

  const { email, role, boardId, madeBy, needs } = asked.reply.data;
  const place = boardId ? `?board=${boardId}` : '';
  const part = boardId ? `${role === 'admin' ? 'an' : 'a'} ${role}` : 'an admin of the server';
  const lead = (
    <>
      {madeBy} invited <span className="text-ink">{email}</span> as {part}.
      {needs === 'sign-in' && ' Sign in to that account to accept.'}
    </>
  );
  return (
    <Doorway title={boardId ? `Join ${boardId} on Sluice` : 'Join Sluice'} lead={lead}>
      <Form onSubmit={() => own.run(() => enter('invitation/accept', { code, name, password }, place))}>
        <div className="mb-2 flex flex-col gap-3">
          <PasswordOwner email={email} />
          {needs === 'account' && (
            <Labelled label="Name" hint="The team sees it, and mentions you by it.">
              <TextInput label="Name" autoComplete="name" autoFocus required value={name} onText={setName} />
            </Labelled>
          )}
          {needs !== 'nothing' && <PasswordField isNew={needs === 'account'} value={password} onText={setPassword} />}
          <Alert message={own.refusal} />
        </div>
        <WideButton look="primary" type="submit" aria-busy={own.busy}>
          Join
        </WideButton>
      </Form>
      {provider && needs !== 'nothing' && (
        <>
          <Or />
          <div className="space-y-2">
            <WideButton onClick={() => outside.run(() => leaveForProvider({ place, code, name }))}>
              Continue with {provider}
            </WideButton>
            <Alert message={outside.refusal ?? earlier ?? undefined} />
          </div>
        </>
      )}
    </Doorway>
  );
}
