import { forbidden, type Refusal } from './refusal.js';

export const PERSON_ROLES = ['admin', 'member', 'viewer'] as const;
export const TOKEN_ROLES = [...PERSON_ROLES, 'agent', 'ci'] as const;
export type TokenRole = (typeof TOKEN_ROLES)[number];

/** Who did something, as history and evidence record it. */
export interface Signature {
  id: string;
  name: string;
  role: TokenRole | 'run' | 'system';
}

export type Person = Pick<Signature, 'id' | 'name'>;

/** Who is asking. It comes from the token alone. */
export interface Actor extends Signature {
  /** Null covers every board. */
  boardKey: string | null;
  /** Set for a run's token, which covers one card. */
  cardId: string | null;
}

export const SYSTEM: Actor = { id: 'sluice', name: 'Sluice', role: 'system', boardKey: null, cardId: null };

export const signatureOf = ({ id, name, role }: Signature): Signature => ({ id, name, role });

export const isPerson = ({ role }: Signature) => role === 'admin' || role === 'member' || role === 'viewer';

/** A person who may change cards. */
export const isTeammate = ({ role }: Signature) => role === 'admin' || role === 'member';

export const isReadOnly = ({ role }: Signature) => role === 'viewer' || role === 'ci';

const coversBoard = (actor: Actor, boardKey: string) => actor.boardKey === null || actor.boardKey === boardKey;

export function denyBoard(actor: Actor, boardKey: string): Refusal | undefined {
  if (actor.cardId !== null) return forbidden(`This token covers only the card ${actor.cardId}.`);
  return coversBoard(actor, boardKey) ? undefined : forbidden(`This token covers only the board ${actor.boardKey}.`);
}

export function denyCard(actor: Actor, cardId: string): Refusal | undefined {
  return actor.cardId === cardId ? undefined : denyBoard(actor, boardKeyOf(cardId));
}

/** `boardKey` is null for what concerns the whole server. */
export function denyAdmin(actor: Actor, boardKey: string | null): Refusal | undefined {
  if (actor.role !== 'admin') return forbidden(`Only an admin may do this, and this token's role is ${actor.role}.`);
  if (actor.boardKey === null || actor.boardKey === boardKey) return undefined;
  return forbidden(`This token covers only the board ${actor.boardKey}.`);
}

/** Board keys hold no hyphen, so a card's id says which board it is on. */
export const boardKeyOf = (cardId: string) => cardId.split('-', 1).join();
