import { FORGE_KINDS, type Credentials } from '../../infra/forges/forge.js';
import { Schema, TEXT } from '../../protocol/documents/schema.js';
import { invalid, type Refusal } from '../../protocol/refusal.js';
import type { Whereabouts } from './connection.locator.js';

export const DEFAULT_POLL_SECONDS = 60;

export interface ConnectionSettings {
  /** An empty one imports nothing. */
  importLabel?: string;
  pollSeconds?: number;
}

export interface NewConnection extends Whereabouts, ConnectionSettings {
  token?: string;
  appId?: string;
  privateKey?: string;
  issuesOnly?: boolean;
}

const SETTINGS = {
  importLabel: { type: 'string', maxLength: 255 },
  pollSeconds: { type: 'integer', minimum: 1, maximum: 86_400 },
};

export const connectionSettingsSchema = new Schema<ConnectionSettings>({ type: 'object', properties: SETTINGS });

export const newConnectionSchema = new Schema<NewConnection>({
  type: 'object',
  properties: {
    ...SETTINGS,
    kind: { enum: FORGE_KINDS },
    url: { ...TEXT, maxLength: 500 },
    repository: { ...TEXT, maxLength: 500 },
    token: { type: 'string', maxLength: 4000 },
    appId: { ...TEXT, maxLength: 100 },
    privateKey: { ...TEXT, maxLength: 16_000 },
  },
});

export function credentialsOf({ token, appId, privateKey }: NewConnection): Credentials | Refusal {
  if (token !== undefined && appId === undefined && privateKey === undefined) {
    const isWhole = /^[!-~]{8,}$/.test(token.trim());
    return isWhole
      ? { token: token.trim() }
      : invalid('That is not a token: one has 8 or more characters, and no spaces.');
  }
  if (token !== undefined || appId === undefined || privateKey === undefined)
    return invalid("Give a token, or else a GitHub App's id and its private key.");
  return { appId: appId.trim(), privateKey };
}
