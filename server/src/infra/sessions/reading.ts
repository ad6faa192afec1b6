import { cardAt, LAST_TIME, SESSION_ROOM, type FoundSession } from '../../protocol/sessions/session.js';
import { clip, inert } from '../../protocol/text.js';

/** `skipped` is truncated, empty or unknown, and is counted. `ignored` is sound, but is a sub-agent's or a run's. */
export type Reading = FoundSession | 'skipped' | 'ignored';

/** What a store says of a session, before any of it is trusted. */
export interface Claims {
  id: string | undefined;
  cwd: string | undefined;
  title: string | undefined;
  firstPrompt: string | undefined;
  branch?: string | undefined;
  /** ISO, or seconds or milliseconds since 1970. */
  startedAt: unknown;
  updatedAt: number;
}

export function readingOf(agent: string, claims: Claims): Reading {
  const { id, cwd = '', branch } = claims;
  if (cardAt(cwd)) return 'ignored';
  const firstPrompt = fitted(claims.firstPrompt ?? '', SESSION_ROOM.firstPrompt);
  const title = titleOf(claims.title ?? '') || titleOf(firstPrompt);
  if (!id?.trim() || !title || !isName(id, SESSION_ROOM.id) || !isName(cwd, SESSION_ROOM.cwd)) return 'skipped';

  const updatedAt = Math.min(Math.max(Math.round(claims.updatedAt) || 0, 0), LAST_TIME);
  const startedAt = Math.min(timeOf(claims.startedAt) ?? updatedAt, updatedAt);
  // Claude Code gives HEAD where there is no branch.
  const isBranch = branch && branch !== 'HEAD' && isName(branch, SESSION_ROOM.branch);
  return { agent, id, cwd, title, firstPrompt, branch: isBranch ? branch : null, startedAt, updatedAt };
}

export const titleOf = (text: string) => fitted(text.replace(/\s+/g, ' '), SESSION_ROOM.title);

/** Half of a surrogate pair, as a cut leaves, is not text that Postgres takes. */
const fitted = (text: string, room: number) => clip(inert(text).trim(), room - 1).replace(/\p{Cs}/gu, '');

const isName = (text: string, room: number) => text.length <= room && !/[\p{Cc}\p{Cs}]/u.test(text);

function timeOf(value: unknown): number | undefined {
  const number = typeof value === 'string' ? Number(value) || Date.parse(value) : value;
  if (typeof number !== 'number' || !(number > 0)) return undefined;
  return Math.round(number < 1e11 ? number * 1000 : number);
}
