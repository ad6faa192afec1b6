import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from './setup-error.js';

const fileIn = (home: string) => join(home, 'receipt.key');

export const newSigningKey = () => generateKeyPairSync('ed25519').privateKey;

export const pemOf = (key: KeyObject) => key.export({ type: 'pkcs8', format: 'pem' }).toString();

/** It is on the disk, whole, before anything is signed with it. */
export function writeSigningKey(home: string, key: KeyObject): void {
  const file = fileIn(home);
  writeFileSync(`${file}.new`, pemOf(key), { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

/** The key for receipts that a data folder holds, if it holds one. */
export function signingKeyIn(home: string): KeyObject | undefined {
  const file = fileIn(home);
  if (!existsSync(file)) return undefined;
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
