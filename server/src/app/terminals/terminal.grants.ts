import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { emailKeyOf } from '../../protocol/account.js';
import { PERSON_ROLES, type Actor } from '../../protocol/actor.js';
import { conflict, notFound, Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { Access } from '../accounts/access.js';
import { accountsOn, roleOn, WITH_ROLES, type Tables } from '../accounts/account.js';
import { BoardsService } from '../boards/boards.service.js';

/** Who has the terminal permission on a board, for its admins. */
@Injectable()
export class TerminalGrants {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly boards: BoardsService,
  ) {}

  async list(actor: Actor, boardId: string) {
    const board = await this.boards.openAsAdmin(actor, boardId);
    return board instanceof Refusal ? board : peopleOn(this.db, board.key);
  }

  /** The names of those who can grant it, which anyone on the board may know. */
  async granters(boardKey: string): Promise<string[]> {
    const admins = (await peopleOn(this.db, boardKey)).filter(({ role }) => role === 'admin');
    return [...new Set(admins.map(({ name }) => name))];
  }

  /** `person` is an account's email or id, or a token's id or name. */
  set(asker: Actor, boardId: string, person: string, isGranted: boolean) {
    return this.access.changeAs(asker, async (change, actor) => {
      const board = await this.boards.openAsAdmin(actor, boardId);
      if (board instanceof Refusal) return board;
      const found = pick(await peopleOn(change.db, board.key), person.trim(), board.key);
      if (found instanceof Refusal) return found;
      if (found.canOpenTerminal === isGranted) return found;
      if (found.role === 'admin') return conflict(`${found.name} is an admin of ${board.key}, and so always has it.`);
      if (found.role === 'viewer')
        return conflict(`${found.name} is a viewer of ${board.key}. Only a member can have it.`);
      await change.setTerminalGrant({ boardKey: board.key, holderId: found.id }, isGranted);
      return { ...found, canOpenTerminal: isGranted };
    });
  }
}

/** The board's accounts, and then its people's tokens, which have no email. */
async function peopleOn(db: Tables, boardKey: string) {
  const accounts = await db.account.findMany({
    where: accountsOn(boardKey),
    include: WITH_ROLES,
    orderBy: { nameKey: 'asc' },
  });
  const tokens = await db.token.findMany({
    where: { revokedAt: null, role: { in: [...PERSON_ROLES] }, OR: [{ boardKey }, { boardKey: null }] },
    orderBy: { createdAt: 'asc' },
  });
  const granted = new Set((await db.terminalGrant.findMany({ where: { boardKey } })).map(({ holderId }) => holderId));
  return [
    ...accounts.map((one) => ({ ...one, role: (one.isServerAdmin ? undefined : roleOn(one, boardKey)) ?? 'admin' })),
    ...tokens.map((one) => ({ ...one, email: null })),
  ].map(({ id, name, email, role }) => ({
    id,
    name,
    email,
    role,
    canOpenTerminal: role === 'admin' || granted.has(id),
  }));
}

function pick(people: Awaited<ReturnType<typeof peopleOn>>, person: string, boardKey: string) {
  const exact = people.find(({ id, email }) => id === person || email === emailKeyOf(person));
  if (exact) return exact;
  const [token, ...others] = people.filter(({ name, email }) => email === null && name === person);
  if (others.length > 0) return conflict(`Several tokens are named ${clip(person, 60)}. Give the id of one.`);
  return token ?? notFound(`No account or person's token on ${boardKey} is ${clip(person, 60)}.`);
}
