import { Injectable } from '@nestjs/common';
import { Database, type InvitationRow, type Prisma } from '../../infra/database/database.js';
import { outranks } from '../../protocol/account.js';
import type { PersonRole } from '../../protocol/actor.js';
import { forbidden, notFound, Refusal } from '../../protocol/refusal.js';
import { digest } from '../../protocol/text.js';
import type { AccessChange } from './access-change.js';
import { Access } from './access.js';
import { claimName, roleOn, WITH_ROLES, type Account, type Tables } from './account.js';
import { Passwords, WRONG_PASSWORD } from './passwords.js';
import { newId } from './secret.js';
import { admit, type Admission, type Visitor } from './visitor.js';

/** Either a new account's name and way to sign in, or the id of the account that the invitee has proved to be theirs. */
type Invitee = { name: string; way: { passwordHash: string } | { issuer: string; subject: string } } | { id: string };

/** The invitee's side of an invitation. Its link may make an account, but never opens one that exists. */
@Injectable()
export class Joining {
  constructor(
    private readonly db: Database,
    private readonly access: Access,
    private readonly passwords: Passwords,
  ) {}

  async describe(code: string, { actor }: Visitor) {
    const found = await this.find(code);
    if (found instanceof Refusal) return found;
    const { invitation, account } = found;
    const { email, role, boardKey, madeBy } = invitation;
    const needs = account === null ? 'account' : account.id === actor?.id ? 'nothing' : 'sign-in';
    return { email, role, boardId: boardKey, madeBy, needs };
  }

  /** Answers with no admission if the browser is signed in as the invitee already. */
  async withPassword(
    { code, name, password }: Record<'code' | 'name' | 'password', string>,
    visitor: Visitor,
  ): Promise<Admission | undefined | Refusal> {
    const found = await this.find(code);
    if (found instanceof Refusal) return found;
    const { invitation, account } = found;
    const join = async (change: AccessChange, invitee: Invitee) => {
      const joined = await this.accept(change, code, invitee);
      if (joined instanceof Refusal) return joined;
      return joined.id === visitor.actor?.id ? undefined : admit(change, joined, visitor);
    };

    if (!account) {
      const passwordHash = await this.passwords.hashNew(password, invitation.email);
      if (passwordHash instanceof Refusal) return passwordHash;
      return this.access.change((change) => join(change, { name, way: { passwordHash } }));
    }
    if (account.id === visitor.actor?.id) return this.access.changeAs(visitor.actor, join);
    const proved = await this.passwords.check(invitation.email, password, visitor);
    if (proved instanceof Refusal) return proved;
    return this.access.change(async (change) =>
      (await this.passwords.stillHolds(change.db, proved)) ? join(change, proved) : WRONG_PASSWORD,
    );
  }

  /** Uses the invitation up, unless it refuses. */
  async accept(change: AccessChange, code: string, invitee: Invitee): Promise<Account | Refusal> {
    const found = await this.find(code, change.db);
    if (found instanceof Refusal) return found;
    const { invitation } = found;
    const account = await accountFor(change.db, found, invitee);
    if (account instanceof Refusal) return account;
    await change.db.invitation.delete({ where: { id: invitation.id } });
    return change.updateAccount(account.id, gainOf(account, invitation));
  }

  async find(code: string, db: Tables = this.db): Promise<Invited | Refusal> {
    const invitation = await db.invitation.findUnique({ where: { hash: digest(code), expiresAt: { gt: new Date() } } });
    if (!invitation) return notFound('This invitation has been used or withdrawn, or has expired. Ask for a new one.');
    const account = await db.account.findUnique({ where: { email: invitation.email }, include: WITH_ROLES });
    return { invitation, account };
  }
}

interface Invited {
  invitation: InvitationRow;
  /** The account that has its email, if one does. */
  account: Account | null;
}

async function accountFor(db: Tables, { invitation: { email }, account }: Invited, invitee: Invitee) {
  if ('id' in invitee) {
    return account?.id === invitee.id
      ? account
      : forbidden(`This invitation is for ${email}, and you signed in as someone else.`);
  }
  if (account) return forbidden(`${email} has an account already. Sign in to it to accept the invitation.`);
  const name = await claimName(db, invitee.name);
  if (name instanceof Refusal) return name;
  return db.account.create({ data: { id: newId(), email, ...name, ...invitee.way }, include: WITH_ROLES });
}

/** An invitation never lowers a role that the account has gained since. */
function gainOf(account: Account, { boardKey, role }: InvitationRow): Prisma.AccountUpdateInput {
  if (boardKey === null) return { isServerAdmin: true };
  const held = roleOn(account, boardKey);
  if (held && outranks(held, role as PersonRole)) return {};
  return { memberships: { deleteMany: { boardKey }, create: { boardKey, role } } };
}
