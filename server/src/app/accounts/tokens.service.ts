import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database, type TokenRow } from '../../infra/database/database.js';
import { adminScopeOf, denyAdmin, TOKEN_ROLES, type Actor, type TokenRole } from '../../protocol/actor.js';
import { Schema, TEXT } from '../../protocol/documents/schema.js';
import { conflict, notFound, Refusal } from '../../protocol/refusal.js';
import { digest } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { isSecretOf, newSecret } from './secret.js';

const OWNER_ID = 'owner';

const newTokenSchema = new Schema<{ name: string; role: TokenRole }>({
  type: 'object',
  properties: { name: { ...TEXT, maxLength: 100 }, role: { enum: TOKEN_ROLES } },
});

export function actorOf({ id, name, role, boardKey }: TokenRow): Actor {
  return { id, name, role: role as TokenRole, boardKey, cardId: null };
}

@Injectable()
export class TokensService {
  /** Saves a query on each call. Revoking empties it, and the short life covers a lookup that raced the revocation. */
  private readonly recent = new LRUCache<string, Actor>({ max: 1000, ttl: 1000 });

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
  ) {}

  async authenticate(secret: string): Promise<Actor | undefined> {
    const hash = digest(secret);
    if (isSecretOf('run', secret)) return this.authenticateRun(hash);
    const known = this.recent.get(hash);
    if (known) return known;

    const token = await this.db.token.findUnique({ where: { hash, revokedAt: null } });
    if (!token) return undefined;
    this.recent.set(hash, actorOf(token));
    return actorOf(token);
  }

  /** Gives the owner a new secret. Their identity stays, so history and independence hold across restarts. */
  async renewOwner({ secret, hash } = newSecret('token')): Promise<{ secret: string; actor: Actor }> {
    const create = { id: OWNER_ID, name: 'owner', role: 'admin', hash };
    return {
      secret,
      actor: actorOf(await this.db.token.upsert({ where: { id: OWNER_ID }, create, update: { hash } })),
    };
  }

  async create(actor: Actor, name: string, role: string, boardId: string | null) {
    const board = boardId === null ? null : await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const input = denyAdmin(actor, board?.key ?? null) ?? newTokenSchema.read({ value: { name, role } });
    if (input instanceof Refusal) return input;

    const { secret, hash } = newSecret('token');
    const id = randomBytes(6).toString('hex');
    const row = await this.db.token.create({ data: { id, ...input, hash, boardKey: board?.key } });
    return { ...viewOf(row), token: secret };
  }

  async list(actor: Actor) {
    const scope = adminScopeOf(actor);
    if (scope instanceof Refusal) return scope;
    const where = { revokedAt: null, ...(scope !== 'server' && { boardKey: { in: scope } }) };
    return (await this.db.token.findMany({ where, orderBy: { createdAt: 'asc' } })).map(viewOf);
  }

  async revoke(actor: Actor, id: string) {
    const tokens = await this.list(actor);
    if (tokens instanceof Refusal) return tokens;
    const token = tokens.find((one) => one.id === id);
    if (!token) return notFound(`There is no token with the id ${id}.`);
    if (id === OWNER_ID) return conflict("The owner's token cannot be revoked. Each start of the server replaces it.");

    await this.db.token.update({ where: { id }, data: { revokedAt: new Date() } });
    this.recent.clear();
    return token;
  }

  private async authenticateRun(tokenHash: string): Promise<Actor | undefined> {
    const run = await this.db.run.findUnique({
      where: { tokenHash, state: 'running', leaseUntil: { gt: new Date() } },
    });
    return run ? { id: run.id, name: run.holder, role: 'run', boardKey: run.boardKey, cardId: run.cardId } : undefined;
  }
}

const viewOf = ({ id, name, role, boardKey }: TokenRow) => ({ id, name, role, boardId: boardKey });
