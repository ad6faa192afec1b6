import { createHmac, randomBytes } from 'node:crypto';
import type { AccountRow } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import { digest } from '../../protocol/text.js';
import type { AccessChange } from './access-change.js';

/** A browser that wants to sign in. */
export interface Visitor {
  address: string;
  /** As a person would name it. */
  browser: string;
  /** From its last sign-in with a password. */
  mark?: string;
  /** Who it is signed in as already. */
  actor?: Actor;
}

/** What a browser keeps once it has signed in. */
export interface Admission {
  session: string;
  /** Outlives the session, and proves only that this browser once knew the present password. */
  mark?: string;
}

const markOf = (passwordHash: string, nonce: string) =>
  `${nonce}.${createHmac('sha256', passwordHash).update(nonce).digest('hex')}`;

export const isMarkOf = (passwordHash: string, mark: string) =>
  digest(markOf(passwordHash, mark.split('.', 1).join())) === digest(mark);

export async function admit(
  change: AccessChange,
  { id, passwordHash }: Pick<AccountRow, 'id' | 'passwordHash'>,
  { browser, actor }: Visitor,
): Promise<Admission> {
  // The new cookie replaces the old, whose session would otherwise linger with no browser to end it.
  if (actor?.session) await change.endSessions({ hash: actor.session.id });
  return {
    session: await change.openSession({ accountId: id }, browser),
    mark: passwordHash === null ? undefined : markOf(passwordHash, randomBytes(12).toString('hex')),
  };
}
