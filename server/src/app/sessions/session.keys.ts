import { Injectable } from '@nestjs/common';
import { Database, type SessionKeyRow } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import { conflict, forbidden, invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { denySessions, fitLine, SESSION_ROOM } from '../../protocol/sessions/session.js';
import { clip, digest } from '../../protocol/text.js';
import { Access } from '../accounts/access.js';
import { isSecretOf, newId, newSecret } from '../accounts/secret.js';

const MAX_KEYS = 100;
const LAST_USE_PRECISION_MS = 60_000;

/** A key lies on a person's machine, where their agents can read it, so all that it can do is report their sessions. */
@Injectable()
export class SessionKeys {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
  ) {}

  create(asker: Actor, typed: string) {
    return this.access.changeAs(asker, async ({ db }, actor) => {
      const machine = fitLine(typed, SESSION_ROOM.machine);
      const refusal = denySessions(actor) ?? (machine ? undefined : invalid('Name the machine.'));
      if (refusal) return refusal;
      if ((await db.sessionKey.count({ where: { ownerId: actor.id } })) >= MAX_KEYS)
        return conflict(`A person can have ${MAX_KEYS} session keys. Revoke one first.`);
      const { secret, hash } = newSecret('hook');
      const row = await db.sessionKey.create({ data: { id: newId(), hash, ownerId: actor.id, machine } });
      return { ...viewOf(row), secret };
    });
  }

  async list(actor: Actor) {
    const rows = await this.db.sessionKey.findMany({ where: { ownerId: actor.id }, orderBy: { createdAt: 'asc' } });
    return denySessions(actor) ?? rows.map(viewOf);
  }

  async revoke(actor: Actor, id: string) {
    const keys = await this.list(actor);
    if (keys instanceof Refusal) return keys;
    const key = keys.find((one) => one.id === id);
    if (key) await this.db.sessionKey.deleteMany({ where: { id } });
    return key ?? notFound(`You have no session key with the id ${clip(id, 40)}.`);
  }

  async surrender(secret: string): Promise<Refusal | undefined> {
    if (!isSecretOf('hook', secret)) return forbidden('Only a session key can revoke itself.');
    await this.db.sessionKey.deleteMany({ where: { hash: digest(secret) } });
    return undefined;
  }

  /** Whose key this is, if it is one. */
  async ownerOf(secret: string): Promise<string | undefined> {
    const key =
      isSecretOf('hook', secret) && (await this.db.sessionKey.findUnique({ where: { hash: digest(secret) } }));
    if (!key) return undefined;
    const now = new Date();
    if (now.getTime() - (key.lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS)
      await this.db.sessionKey.updateMany({ where: { id: key.id }, data: { lastUsedAt: now } });
    return key.ownerId;
  }
}

const viewOf = ({ id, machine, createdAt, lastUsedAt }: SessionKeyRow) => ({
  id,
  machine,
  createdAt: createdAt.toISOString(),
  lastUsedAt: lastUsedAt?.toISOString() ?? null,
});
