import { randomBytes } from 'node:crypto';
import { digest } from '../../protocol/text.js';

export type SecretKind = 'token' | 'run' | 'link' | 'browser' | 'invitation' | 'reset' | 'hook';

/** Only the hash is ever stored. With 256 random bits there is nothing to guess, so a fast hash is enough. */
export function newSecret(kind: SecretKind, bits = randomBytes(32).toString('hex')): { secret: string; hash: string } {
  const secret = `sluice_${kind}_${bits}`;
  return { secret, hash: digest(secret) };
}

export const newId = () => randomBytes(6).toString('hex');

export const isSecretOf = (kind: SecretKind, secret: string) => secret.startsWith(`sluice_${kind}_`);
