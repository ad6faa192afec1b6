import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from './setup-error.js';
import { writeWhole } from './write-whole.js';

const fileIn = (home: string) => join(home, 'receipt.key');

export const newSigningKey = () => generateKeyPairSync('ed25519').privateKey;

export const pemOf = (key: KeyObject) => key.export({ type: 'pkcs8', format: 'pem' }).toString();

export const writeSigningKey = (home: string, key: KeyObject) => writeWhole(fileIn(home), pemOf(key));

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
