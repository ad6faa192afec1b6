import { Injectable } from '@nestjs/common';
import { Database, type TokenRow } from '../../infra/database/database.js';
import { adminScopeOf, denyAdmin, TOKEN_ROLES, type Actor, type TokenRole } from '../../protocol/actor.js';
import { Schema, TEXT } from '../../protocol/documents/schema.js';
import { conflict, invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { Access } from './access.js';
import { actorOfToken, type Tables } from './account.js';
import { newId, newSecret } from './secret.js';

export const OWNER_ID = 'owner';

const newTokenSchema = new Schema<{ name: string; role: TokenRole }>({
  type: 'object',
  properties: { name: { ...TEXT, maxLength: 100 }, role: { enum: TOKEN_ROLES } },
});

@Injectable()
export class TokensService {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly boards: BoardsService,
  ) {}

  /** Gives the owner a new secret. Their identity stays, so history and independence hold across restarts. */
  async renewOwner({ secret, hash } = newSecret('token')): Promise<{ secret: string; actor: Actor }> {
    const create = { id: OWNER_ID, name: 'owner', role: 'admin', hash };
    return {
      secret,
      actor: actorOfToken(await this.db.token.upsert({ where: { id: OWNER_ID }, create, update: { hash } })),
    };
  }

  create(asker: Actor, name: string, role: string, boardId: string | null) {
    return this.access.changeAs(asker, async ({ db }, actor) => {
      const board = boardId === null ? null : await this.boards.open(actor, boardId);
      if (board instanceof Refusal) return board;
      const input = denyAdmin(actor, board?.key ?? null) ?? newTokenSchema.read({ value: { name, role } });
      if (input instanceof Refusal) return input;
      if (board && input.role === 'metrics') return invalid('Metrics are of the whole server, so name no board.');

      const { secret, hash } = newSecret('token');
      const data = { id: newId(), ...input, hash, boardKey: board?.key, makerId: actor.id, madeBy: actor.name };
      return { ...viewOf(await db.token.create({ data })), token: secret };
    });
  }

  async list(actor: Actor, db: Tables = this.db) {
    const scope = adminScopeOf(actor);
    if (scope instanceof Refusal) return scope;
    const where = { revokedAt: null, ...(scope !== 'server' && { boardKey: { in: scope } }) };
    return (await db.token.findMany({ where, orderBy: { createdAt: 'asc' } })).map(viewOf);
  }

  revoke(asker: Actor, id: string) {
    return this.access.changeAs(asker, async (change, actor) => {
      const tokens = await this.list(actor, change.db);
      if (tokens instanceof Refusal) return tokens;
      const token = tokens.find((one) => one.id === id);
      if (!token) return notFound(`There is no token with the id ${clip(id, 40)}.`);
      if (token.isOwner) return conflict("The owner's token cannot be revoked. Each start of the server replaces it.");
      await change.revokeToken(id);
      return token;
    });
  }
}

const viewOf = ({ id, name, role, boardKey, madeBy, createdAt }: TokenRow) => ({
  id,
  name,
  role,
  boardId: boardKey,
  isOwner: id === OWNER_ID,
  madeBy,
  createdAt: createdAt.toISOString(),
});
