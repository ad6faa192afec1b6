import { Labelled, TextInput } from './form';

interface Props {
  label?: string;
  /** It is being chosen, so a password manager should offer to make one. */
  isNew?: boolean;
  value: string;
  onText: (text: string) => void;
}

export function PasswordField({ label = 'Password', isNew = false, ...text }: Props) {
  return (
    <Labelled label={label} hint={isNew && 'At least 12 characters.'}>
      <TextInput
        label={label}
        type="password"
        autoComplete={isNew ? 'new-password' : 'current-password'}
        required
        {...text}
      />
    </Labelled>
  );
}

/** Tells a password manager whose password a form holds. */
export function PasswordOwner({ email }: { email: string }) {
  return <input hidden readOnly type="email" autoComplete="username" value={email} />;
}
