import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { readRole } from '../../protocol/account.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import type { AccessChange } from './access-change.js';
import { Access } from './access.js';
import { accountsOn, findAccount, roleOn, viewOfAccount, WITH_ROLES, type Account } from './account.js';

const LISTED = { include: WITH_ROLES, orderBy: { nameKey: 'asc' } } as const;

/** Who has an account and which role, for admins. `person` is an account's id or its email. */
@Injectable()
export class Roster {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly boards: BoardsService,
  ) {}

  async accounts(actor: Actor) {
    return denyAdmin(actor, null) ?? (await this.db.account.findMany(LISTED)).map(viewOfAccount);
  }

  async members(actor: Actor, boardId: string) {
    const board = await this.boards.openAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    return (await this.db.account.findMany({ where: accountsOn(board.key), ...LISTED })).map((one) =>
      memberOf(one, board.key),
    );
  }

  setRole(asker: Actor, boardId: string, person: string, given: string) {
    return this.changeMember(asker, boardId, person, async (change, { id, email }, boardKey) => {
      const role = readRole(given);
      if (role instanceof Refusal) return role;
      await change.db.invitation.deleteMany({ where: { email, boardKey } });
      const memberships = { deleteMany: { boardKey }, create: { boardKey, role } };
      return memberOf(await change.updateAccount(id, { memberships }), boardKey);
    });
  }

  removeMember(asker: Actor, boardId: string, person: string) {
    return this.changeMember(asker, boardId, person, async (change, account, boardKey) => {
      if (!roleOn(account, boardKey)) return conflict(`${account.name} is not on ${boardKey}.`);
      await change.db.invitation.deleteMany({ where: { email: account.email, boardKey } });
      await change.updateAccount(account.id, { memberships: { deleteMany: { boardKey } } });
      return memberOf(account, boardKey);
    });
  }

  setServerAdmin(asker: Actor, person: string, isServerAdmin: boolean) {
    return this.changeAccount(asker, person, async (change, { id, email }) => {
      await change.db.invitation.deleteMany({ where: { email, boardKey: null } });
      return viewOfAccount(await change.updateAccount(id, { isServerAdmin }));
    });
  }

  signOut(asker: Actor, person: string) {
    return this.changeAccount(asker, person, (change, { id }) => change.endSessions({ accountId: id }));
  }

  /** History and evidence hold their own copy of the name. */
  remove(asker: Actor, person: string) {
    return this.changeAccount(asker, person, async (change, account) => {
      await change.removeAccount(account);
      return viewOfAccount(account);
    });
  }

  private changeAccount<T>(asker: Actor, person: string, work: (change: AccessChange, account: Account) => Promise<T>) {
    return this.access.changeAs(asker, async (change, actor) => {
      const account = denyAdmin(actor, null) ?? (await findAccount(change.db, person));
      return account instanceof Refusal ? account : work(change, account);
    });
  }

  /** A board's admin reaches only those on the board. Anyone else comes by an invitation, which proves who they are. */
  private changeMember<T>(
    asker: Actor,
    boardId: string,
    person: string,
    work: (change: AccessChange, account: Account, boardKey: string) => Promise<T>,
  ) {
    return this.access.changeAs(asker, async (change, actor) => {
      const board = await this.boards.openAsAdmin(actor, boardId);
      if (board instanceof Refusal) return board;
      const account = await findAccount(change.db, person, denyAdmin(actor, null) && accountsOn(board.key));
      if (account instanceof Refusal) return account;
      if (account.isServerAdmin) return conflict(`${account.name} is an admin of the server, and so of every board.`);
      return work(change, account, board.key);
    });
  }
}

/** Says nothing of the account's other boards. */
function memberOf(account: Account, boardKey: string) {
  const { id, name, email, isServerAdmin } = account;
  return { id, name, email, isServerAdmin, role: (isServerAdmin ? undefined : roleOn(account, boardKey)) ?? 'admin' };
}
