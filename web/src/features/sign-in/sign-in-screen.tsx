import { useState } from 'react';
import { Form, Labelled, TextInput, useAction } from '../../ui/form';
import { PasswordField } from '../../ui/password-field';
import { Alert, Command } from '../../ui/states';
import { enter, leaveForProvider, type Ways } from './auth';
import { Doorway, Or, WideButton } from './doorway';

const TITLE = 'Sign in to Sluice';

export function SignInScreen({ ways: { hasAccounts, provider, refusal: earlier } }: { ways: Ways }) {
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const own = useAction();
  const outside = useAction();
  if (!hasAccounts) return <NoAccounts />;

  return (
    <Doorway title={TITLE}>
      {provider && (
        <>
          <div className="space-y-2">
            <WideButton onClick={() => outside.run(() => leaveForProvider({ place: location.search }))}>
              Continue with {provider}
            </WideButton>
            <Alert message={outside.refusal ?? earlier ?? undefined} />
          </div>
          <Or />
        </>
      )}
      <Form onSubmit={() => own.run(() => enter('sign-in', { email, password }))}>
        <div className="mb-2 flex flex-col gap-3">
          <Labelled label="Email">
            <TextInput
              label="Email"
              inputMode="email"
              autoCapitalize="none"
              autoComplete="username"
              autoFocus={!provider}
              required
              value={email}
              onText={setEmail}
            />
          </Labelled>
          <PasswordField value={password} onText={setPassword} />
          <Alert message={own.refusal} />
        </div>
        <WideButton look="primary" type="submit" aria-busy={own.busy}>
          Sign in
        </WideButton>
      </Form>
      <p className="text-center text-xs/5 text-balance text-muted">
        No account, or no password? Ask an admin for a link. The server’s owner gets one with{' '}
        <code className="whitespace-nowrap text-ink">sluice login</code>.
      </p>
    </Doorway>
  );
}

function NoAccounts() {
  return (
    <Doorway
      title={TITLE}
      lead="Nobody has an account here yet. Run this where Sluice runs, and open the link that it prints."
    >
      <div className="flex justify-center">
        <Command>sluice login</Command>
      </div>
      <p className="text-center text-xs/5 text-balance text-muted">Then invite your team, under Settings.</p>
    </Doorway>
  );
}
