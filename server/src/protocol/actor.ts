import { forbidden, type Refusal } from './refusal.js';
import { clip } from './text.js';

export const PERSON_ROLES = ['admin', 'member', 'viewer'] as const;
export const TOKEN_ROLES = [...PERSON_ROLES, 'agent', 'ci', 'metrics'] as const;
export type PersonRole = (typeof PERSON_ROLES)[number];
export type TokenRole = (typeof TOKEN_ROLES)[number];

/** Who did something, as history and evidence record it. */
export interface Signature {
  id: string;
  name: string;
  role: TokenRole | 'run' | 'system';
}

export type Person = Pick<Signature, 'id' | 'name'>;

/** Who is asking. It comes from the token or the session alone. */
export interface Actor extends Signature {
  /** Null covers every board. */
  boardKey: string | null;
  /** Set for a run's token, which covers one card. */
  cardId: string | null;
  /** Set for a run's token, whose `name` is that of its specialist. */
  lane?: string;
  /**
   * Set for an account that is no admin of the whole server: its role on each of its boards. Such an actor's `role` is
   * viewer until `actorOn` narrows it, so code that forgets to can only refuse too much.
   */
  roles?: ReadonlyMap<string, PersonRole>;
  /** Set for a browser that is signed in. */
  session?: { id: string; expiresAt: number };
}

export const SYSTEM: Actor = { id: 'sluice', name: 'Sluice', role: 'system', boardKey: null, cardId: null };

export const signatureOf = ({ id, name, role }: Signature): Signature => ({ id, name, role });

export const isPerson = ({ role }: Signature) => role === 'admin' || role === 'member' || role === 'viewer';

/** A person who may change cards. */
export const isTeammate = ({ role }: Signature) => role === 'admin' || role === 'member';

export const denyOutsider = (actor: Actor) =>
  isTeammate(actor) ? undefined : forbidden('Only an admin or a member may do this.');

export const isReadOnly = ({ role }: Signature) => role === 'viewer' || role === 'ci' || role === 'metrics';

/** The actor, with the role that they have on this board. It does not say that they may open it: `denyBoard` does. */
export const actorOn = (actor: Actor, boardKey: string): Actor =>
  actor.roles ? { ...actor, role: actor.roles.get(boardKey) ?? 'viewer', boardKey } : actor;

/** The same, with nothing of other boards, so that it can go to another node as JSON. */
export const actorOnlyOn = (actor: Actor, boardKey: string): Actor => ({
  ...actorOn(actor, boardKey),
  roles: undefined,
});

export function denyBoard(actor: Actor, boardKey: string): Refusal | undefined {
  if (actor.cardId !== null) return forbidden(`This token covers only the card ${actor.cardId}.`);
  if (actor.roles) {
    if (actor.roles.has(boardKey)) return undefined;
    return forbidden(`You are not on the board ${clip(boardKey, 40)}. Ask one of its admins for an invitation.`);
  }
  if (actor.boardKey === null || actor.boardKey === boardKey) return undefined;
  return forbidden(`This token covers only the board ${actor.boardKey}.`);
}

export function denyCard(actor: Actor, cardId: string): Refusal | undefined {
  return actor.cardId === cardId ? undefined : denyBoard(actor, boardKeyOf(cardId));
}

/** `boardKey` is null for what concerns the whole server. */
export function denyAdmin(actor: Actor, boardKey: string | null): Refusal | undefined {
  if (boardKey === null && actor.roles) return forbidden('Only an admin of the whole server may do this.');
  const outside = boardKey !== null && denyBoard(actor, boardKey);
  if (outside) return outside;
  const { role } = boardKey === null ? actor : actorOn(actor, boardKey);
  if (role !== 'admin') return forbidden(`Only an admin may do this, and your role is ${role}.`);
  if (boardKey !== null || actor.boardKey === null) return undefined;
  return forbidden(`This token covers only the board ${actor.boardKey}.`);
}

/** What the actor is an admin of: the whole server, or these boards. */
export function adminScopeOf(actor: Actor): 'server' | string[] | Refusal {
  if (!denyAdmin(actor, null)) return 'server';
  const boards = [...(actor.roles?.keys() ?? [actor.boardKey ?? ''])].filter((key) => !denyAdmin(actor, key));
  return boards.length > 0 ? boards : forbidden('Only an admin may do this.');
}

/** Board keys hold no hyphen, so a card's id says which board it is on. */
export const boardKeyOf = (cardId: string) => cardId.split('-', 1).join();

/** A card's id or a board's key, as it is stored. */
export const asId = (typed: string) => typed.trim().toUpperCase();
