import { Injectable } from '@nestjs/common';
import { chunk, uniqBy } from 'es-toolkit';
import { Database, type AgentSessionRow } from '../../infra/database/database.js';
import { conflict, type Refusal } from '../../protocol/refusal.js';
import type { Live } from '../../protocol/sessions/live.js';
import {
  fitLine,
  fitText,
  SESSION_ROOM as ROOM,
  type FoundSession,
  type SessionState,
} from '../../protocol/sessions/session.js';
import { MAX_UPLOADED } from '../../protocol/sessions/upload.js';
import { digest } from '../../protocol/text.js';

const MAX_SESSIONS = 200_000;

export const keyOf = (ownerId: string, { agent, id }: Pick<FoundSession, 'agent' | 'id'>) =>
  digest(JSON.stringify([ownerId, agent, id])).slice(0, 24);

/** It changes when anything that was found does. */
export const markOf = (found: FoundSession) => digest(JSON.stringify(found)).slice(0, 16);

export const liveOf = ({ state, heardAt, stamp, lastPrompt, asks, call }: AgentSessionRow): Live => ({
  state: state as SessionState,
  heardAt: heardAt?.getTime() ?? null,
  stamp,
  lastPrompt,
  asks,
  call,
});

/** Keeps what was found in tools' stores, and leaves alone what hooks have told. */
@Injectable()
export class SessionStore {
  constructor(private readonly db: Database) {}

  async denyMore(ownerId: string): Promise<Refusal | undefined> {
    if ((await this.db.agentSession.count({ where: { ownerId } })) < MAX_SESSIONS) return undefined;
    return conflict(`A person can keep ${MAX_SESSIONS} sessions, and you have that many. Forget some first.`);
  }

  /** What the server found itself is never replaced by an upload, since its folder is trusted. Returns their boards. */
  async keep(ownerId: string, sessions: FoundSession[], place: { machine: string; isLocal: boolean }) {
    const boards = new Set<string | null>();
    for (const some of chunk(sessions, MAX_UPLOADED)) {
      const rows = uniqBy(
        some.map((found) => ({
          key: keyOf(ownerId, found),
          mark: markOf(found),
          agent: fitText(found.agent, ROOM.agent),
          id: fitText(found.id, ROOM.id),
          cwd: fitText(found.cwd, ROOM.cwd),
          title: fitLine(found.title, ROOM.title),
          prompt: fitText(found.firstPrompt, ROOM.firstPrompt),
          branch: found.branch && fitText(found.branch, ROOM.branch),
          started: found.startedAt / 1000,
          updated: found.updatedAt / 1000,
        })),
        ({ key }) => key,
      );
      const kept = await this.db.$queryRaw<{ sharedWith: string | null }[]>`
        INSERT INTO "AgentSession" AS s
          (key, "ownerId", agent, id, cwd, title, "firstPrompt", branch, machine, "isLocal", mark, "startedAt", "updatedAt")
        SELECT key, ${ownerId}, agent, id, cwd, title, prompt, branch, ${place.machine}, ${place.isLocal}, mark,
          to_timestamp(started), to_timestamp(updated)
        FROM json_to_recordset(${JSON.stringify(rows)}::json) AS found(
          key text, mark text, agent text, id text, cwd text, title text, prompt text, branch text, started float8, updated float8)
        ON CONFLICT (key) DO UPDATE SET
          cwd = excluded.cwd, title = excluded.title, "firstPrompt" = excluded."firstPrompt",
          branch = CASE WHEN s."heardAt" IS NULL THEN excluded.branch ELSE coalesce(s.branch, excluded.branch) END,
          machine = excluded.machine, "isLocal" = excluded."isLocal", mark = excluded.mark,
          "startedAt" = excluded."startedAt", "updatedAt" = greatest(s."updatedAt", excluded."updatedAt")
        WHERE excluded."isLocal" OR NOT s."isLocal"
        RETURNING "sharedWith"`;
      for (const { sharedWith } of kept) boards.add(sharedWith);
    }
    return [...boards];
  }
}
