import { useState } from 'react';
import { Form, useAction } from '../../ui/form';
import { PasswordField, PasswordOwner } from '../../ui/password-field';
import { Alert } from '../../ui/states';
import { enter, useAuth } from './auth';
import { Doorway, Unready, WideButton } from './doorway';

export function ResetScreen({ code }: { code: string }) {
  const asked = useAuth<{ email: string }>('reset', code);
  const [password, setPassword] = useState('');
  const { busy, refusal, run } = useAction();
  if (!asked.reply?.data) return <Unready title="This link did not open" {...asked} />;

  const { email } = asked.reply.data;
  return (
    <Doorway title="Choose a new password" lead={`This signs ${email} out of every other browser.`}>
      <Form onSubmit={() => run(() => enter('reset/accept', { code, password }, ''))}>
        <div className="mb-2 flex flex-col gap-3">
          <PasswordOwner email={email} />
          <PasswordField label="New password" isNew value={password} onText={setPassword} />
          <Alert message={refusal} />
        </div>
        <WideButton look="primary" type="submit" aria-busy={busy}>
          Set password and sign in
        </WideButton>
      </Form>
    </Doorway>
  );
}
