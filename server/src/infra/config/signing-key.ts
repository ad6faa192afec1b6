import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from './setup-error.js';

/** The key that receipts are signed with. It is made when first needed, and one that cannot be used is never replaced. */
export function signingKeyIn(home: string): KeyObject {
  const file = join(home, 'receipt.key');
  if (!existsSync(file)) {
    const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
    // It is on the disk, whole, before anything is signed with it.
    writeFileSync(`${file}.new`, pem, { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  const key = read(file);
  if (key?.asymmetricKeyType === 'ed25519') return key;
  throw new SetupError('receipt.key in the data folder must be a readable Ed25519 private key in PEM. Put it back.');
}

function read(file: string): KeyObject | undefined {
  try {
    return createPrivateKey(readFileSync(file));
  } catch {
    return undefined;
  }
}
