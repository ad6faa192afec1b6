import type { FoundSession, SessionState } from '../../protocol/sessions/session.js';
import { query } from '../client.js';

const PAGE = 500;

/** A session as the server has it. */
export interface StoredSession extends FoundSession {
  key: string;
  state: SessionState;
  detail: string | null;
  machine: string;
  owner: string;
  isMine: boolean;
  sharedWith: string | null;
  cardId: string | null;
}

export type Answered = Omit<StoredSession, 'startedAt' | 'updatedAt'> & { startedAt: string; updatedAt: string };

export const SESSION_FIELDS =
  'key agent id cwd title firstPrompt branch state detail machine owner isMine sharedWith cardId startedAt updatedAt';

interface StoredFilter {
  query?: string | undefined;
  agent?: string | undefined;
  state?: string | undefined;
  whose?: 'mine' | 'shared';
  isReported?: true;
}

/** Those that wait, then those at work, then the newest. A page is asked for only once the last is used up. */
export async function* storedPages(filter: StoredFilter, patienceMs?: number): AsyncGenerator<StoredSession[], void> {
  let cursor: string | null = null;
  do {
    const page: { sessions: Answered[]; nextCursor: string | null } = await query(
      `query ($filter: SessionFilter, $cursor: String) {
        result: agentSessions(filter: $filter, cursor: $cursor, first: ${PAGE}) { sessions { ${SESSION_FIELDS} } nextCursor }
      }`,
      { filter, cursor },
      patienceMs === undefined ? undefined : AbortSignal.timeout(patienceMs),
    );
    yield page.sessions.map((one) => ({
      ...one,
      startedAt: Date.parse(one.startedAt),
      updatedAt: Date.parse(one.updatedAt),
    }));
    cursor = page.nextCursor;
  } while (cursor !== null);
}

export async function allStored(filter: StoredFilter, patienceMs?: number): Promise<StoredSession[]> {
  // One whose place changes between two pages may be on both.
  const sessions = new Map<string, StoredSession>();
  for await (const page of storedPages(filter, patienceMs)) for (const one of page) sessions.set(one.key, one);
  return [...sessions.values()];
}
