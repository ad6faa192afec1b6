import { dataFolder, setting } from '../../infra/config/paths.js';
import { readServerFile } from '../../infra/config/server-file.js';
import { discover } from '../../infra/sessions/discovery.js';
import type { FoundSession, SessionState, SessionTool } from '../../protocol/sessions/session.js';
import { messageOf } from '../../protocol/text.js';
import type { StoredSession } from './stored.js';

const PATIENCE_MS = 2_000;

export interface ListedSession extends FoundSession, Partial<Omit<StoredSession, keyof FoundSession>> {
  state: SessionState;
  /** It is in a store on this machine, so it can be resumed here. */
  isHere: boolean;
}

export interface Listing {
  /** Those that wait, then those at work, then the newest. */
  sessions: ListedSession[];
  tools: SessionTool[];
  /** Why there are no live states, though there is a server to ask. */
  serverProblem: string | null;
}

/** This machine's sessions, under what else the server knows of the caller's. It uploads nothing. */
export async function listSessions(): Promise<Listing> {
  const [heard, { sessions: found, tools }] = await Promise.all([reported(), discover(dataFolder())]);
  const sessions = laidOver(found, typeof heard === 'string' ? [] : heard);
  return { sessions, tools, serverProblem: typeof heard === 'string' ? heard : null };
}

async function reported(): Promise<StoredSession[] | string> {
  try {
    if (!setting('URL') && !readServerFile(dataFolder())) return [];
    const { allStored } = await import('./stored.js');
    return await allStored({ whose: 'mine', isReported: true }, PATIENCE_MS);
  } catch (error) {
    return messageOf(error);
  }
}

const rankOf = ({ state }: ListedSession) => (state === 'needs_approval' ? 0 : state === 'working' ? 1 : 2);

/** The store knows better where a session began and what its tool calls it. */
function laidOver(found: FoundSession[], heard: StoredSession[]): ListedSession[] {
  const nameOf = ({ agent, id }: FoundSession) => `${agent} ${id}`;
  const unmatched = new Map(heard.map((one) => [nameOf(one), one]));
  const sessions = found.map((one): ListedSession => {
    const live = unmatched.size > 0 ? unmatched.get(nameOf(one)) : undefined;
    if (!live) return Object.assign(one, { state: 'past' as const, isHere: true });
    unmatched.delete(nameOf(one));
    const [cwd, branch] = [one.cwd || live.cwd, live.branch ?? one.branch];
    return { ...live, ...one, cwd, branch, updatedAt: Math.max(one.updatedAt, live.updatedAt), isHere: true };
  });
  for (const one of unmatched.values()) sessions.push({ ...one, isHere: false });
  if (heard.length === 0) return sessions;
  return sessions.sort((a, b) => rankOf(a) - rankOf(b) || b.updatedAt - a.updatedAt);
}
