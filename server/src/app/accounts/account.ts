import type { AccountRow, Prisma, TokenRow } from '../../infra/database/database.js';
import { emailKeyOf, nameKeyOf, readName } from '../../protocol/account.js';
import { PERSON_ROLES, SYSTEM, type Actor, type PersonRole, type TokenRole } from '../../protocol/actor.js';
import { conflict, notFound, Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';

export type Tables = Prisma.TransactionClient;
export type Account = AccountRow & { memberships: { boardKey: string; role: string }[] };

export const WITH_ROLES = { memberships: { orderBy: { boardKey: 'asc' } } } as const;

export const accountsOn = (boardKey: string) => ({
  OR: [{ isServerAdmin: true }, { memberships: { some: { boardKey } } }],
});

export const roleOn = ({ memberships }: Account, key: string) =>
  memberships.find(({ boardKey }) => boardKey === key)?.role as PersonRole | undefined;

export function actorOfAccount({ id, name, isServerAdmin, memberships }: Account): Actor {
  const actor = { id, name, boardKey: null, cardId: null };
  if (isServerAdmin) return { ...actor, role: 'admin' };
  const roles = new Map(memberships.map(({ boardKey, role }) => [boardKey, role as PersonRole]));
  return { ...actor, role: 'viewer', roles };
}

export function actorOfToken({ id, name, role, boardKey }: TokenRow): Actor {
  return { id, name, role: role as TokenRole, boardKey, cardId: null };
}

/** `person` is an account's id or its email. */
export async function findAccount(db: Tables, person: string, among: Prisma.AccountWhereInput = {}) {
  const key = emailKeyOf(person).replaceAll('\0', '\uFFFD');
  const where = { AND: [among, { OR: [{ id: key }, { email: key }] }] };
  return (await db.account.findFirst({ where, include: WITH_ROLES })) ?? notFound(`Nobody here is ${clip(key, 60)}.`);
}

/** The name as it is stored, unless someone other than `ownerId` goes by it. */
export async function claimName(db: Tables, text: string, ownerId?: string) {
  const name = readName(text);
  if (name instanceof Refusal) return name;
  const nameKey = nameKeyOf(name);
  const holder = await db.account.findUnique({ where: { nameKey } });
  if (holder && holder.id === ownerId) return { name, nameKey };

  const tokens = await db.token.findMany({ where: { revokedAt: null, role: { in: [...PERSON_ROLES] } } });
  const isTaken = holder !== null || [SYSTEM, ...tokens].some((one) => nameKeyOf(one.name) === nameKey);
  return isTaken ? conflict(`Someone here already goes by ${name}. Add a surname or an initial.`) : { name, nameKey };
}

export const viewOfAccount = ({ id, name, email, isServerAdmin, passwordHash, memberships }: Account) => ({
  id,
  name,
  email,
  isServerAdmin,
  hasPassword: passwordHash !== null,
  roles: memberships.map(({ boardKey, role }) => ({ boardId: boardKey, role })),
});
