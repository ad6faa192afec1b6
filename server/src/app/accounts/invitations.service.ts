import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { Database, type InvitationRow } from '../../infra/database/database.js';
import { readEmail, readRole } from '../../protocol/account.js';
import { adminScopeOf, denyAdmin, type Actor } from '../../protocol/actor.js';
import { conflict, invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { Access } from './access.js';
import { accountsOn, type Tables } from './account.js';
import { newId, newSecret } from './secret.js';

const INVITATION_MS = 7 * 24 * 60 * 60_000;

/** The admin's side of an invitation. */
@Injectable()
export class InvitationsService {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly boards: BoardsService,
    private readonly config: Config,
  ) {}

  /** With no board, it invites an admin of the whole server. It replaces an earlier one to the same place. */
  invite(asker: Actor, given: { email: string; role: string }, boardId: string | null) {
    return this.access.changeAs(asker, async ({ db }, actor) => {
      const board = boardId === null ? null : await this.boards.open(actor, boardId);
      if (board instanceof Refusal) return board;
      const boardKey = board?.key ?? null;
      const email = denyAdmin(actor, boardKey) ?? readEmail(given.email);
      if (email instanceof Refusal) return email;
      const role = readRole(given.role);
      if (role instanceof Refusal) return role;
      if (boardKey === null && role !== 'admin') return invalid(`A ${role} is invited to a board. Name one.`);

      const insiders = boardKey === null ? { isServerAdmin: true } : accountsOn(boardKey);
      if ((await db.account.count({ where: { email, ...insiders } })) > 0)
        return conflict(`${email} is already ${boardKey === null ? 'an admin of the server' : `on ${boardKey}`}.`);

      await db.invitation.deleteMany({ where: { OR: [{ email, boardKey }, { expiresAt: { lt: new Date() } }] } });
      const { secret, hash } = newSecret('invitation');
      const maker = { makerId: actor.id, madeBy: actor.name };
      const expiresAt = new Date(Date.now() + INVITATION_MS);
      const row = await db.invitation.create({
        data: { id: newId(), hash, email, boardKey, role, ...maker, expiresAt },
      });
      // A browser sends a fragment to no server, so it is in no log and no Referer.
      return { ...viewOf(row), url: this.config.link(`/?view=join#${secret}`) };
    });
  }

  async list(actor: Actor, db: Tables = this.db) {
    const scope = adminScopeOf(actor);
    if (scope instanceof Refusal) return scope;
    const where = { expiresAt: { gt: new Date() }, ...(scope !== 'server' && { boardKey: { in: scope } }) };
    return (await db.invitation.findMany({ where, orderBy: { expiresAt: 'asc' } })).map(viewOf);
  }

  revoke(asker: Actor, id: string) {
    return this.access.changeAs(asker, async ({ db }, actor) => {
      const invitations = await this.list(actor, db);
      if (invitations instanceof Refusal) return invitations;
      const invitation = invitations.find((one) => one.id === id);
      if (!invitation) return notFound(`There is no open invitation with the id ${clip(id, 40)}.`);
      await db.invitation.delete({ where: { id } });
      return invitation;
    });
  }
}

const viewOf = ({ id, email, role, boardKey, madeBy, expiresAt }: InvitationRow) => ({
  id,
  email,
  role,
  boardId: boardKey,
  madeBy,
  expiresAt: expiresAt.toISOString(),
});
