import { Injectable } from '@nestjs/common';
import { inAnyCase } from '../../infra/database/any-case.js';
import { Database, Prisma, type AgentSessionRow } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import { invalid, type Refusal } from '../../protocol/refusal.js';
import { BUSY_STATES, SILENCE_MS } from '../../protocol/sessions/live.js';
import { denySessions, fitText, SESSION_ROOM, SESSION_STATES } from '../../protocol/sessions/session.js';
import { BoardsService } from '../boards/boards.service.js';
import { SessionViews } from './session.views.js';

const { sql, join, raw } = Prisma;

const DEFAULT_PAGE = 50;
const MAX_PAGE = 500;
const MAX_QUERY = 200;
const MAX_COUNTED = 200;

export interface SessionFilter {
  query?: string | null;
  agent?: string | null;
  state?: string | null;
  cwd?: string | null;
  whose?: string | null;
  isReported?: boolean | null;
}

type Facet = 'state' | 'agent' | 'cwd';

/** A search that is known to be sound. Each of its answers is worked out only if it is asked for. */
export interface Search {
  actor: Actor;
  conditions: Prisma.Sql[];
  facets: Pick<SessionFilter, Facet>;
  skip: number;
  take: number;
}

/** `stateAt`, for Postgres. */
const stateNow =
  () => sql`CASE WHEN state IN (${join(BUSY_STATES)}) AND "heardAt" < ${new Date(Date.now() - SILENCE_MS)}
  THEN 'idle' ELSE state END`;

const columnOf = (facet: Facet) => (facet === 'state' ? stateNow() : raw(facet));

/** Reads the sessions that a person may see: their own, and those shared with their boards. */
@Injectable()
export class SessionSearch {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly views: SessionViews,
  ) {}

  async open(actor: Actor, filter: SessionFilter, cursor?: string | null, first?: number | null) {
    const take = first ?? DEFAULT_PAGE;
    const refusal = denySessions(actor) ?? denyFilter(filter) ?? denyPage(cursor, take);
    if (refusal) return refusal;
    const boards = (await this.boards.list(actor)).map(({ key }) => key);
    const mine = sql`"ownerId" = ${actor.id}`;
    const shared = sql`("sharedWith" = ANY(${boards}) AND NOT ${mine})`;
    const { whose, isReported, query } = filter;
    const conditions = [
      whose === 'mine' ? mine : whose === 'shared' ? shared : sql`(${mine} OR ${shared})`,
      ...(typeof isReported === 'boolean'
        ? [sql`(num_nonnulls("heardAt", "sharedWith", "cardId") > 0) = ${isReported}`]
        : []),
      ...(query?.match(/\S+/g) ?? []).map(
        (word) => sql`concat_ws(' ', title, "firstPrompt", "lastPrompt", cwd, branch, id) ~ ${inAnyCase(word)}`,
      ),
    ];
    return { actor, conditions, facets: filter, skip: Number(cursor ?? 0), take } satisfies Search;
  }

  /** Those that wait for approval, then those at work, and then the newest. */
  async page(search: Search) {
    const rows = await this.db.$queryRaw<AgentSessionRow[]>`
      SELECT * FROM "AgentSession" WHERE ${where(search)}
      ORDER BY array_position(ARRAY['needs_approval', 'working'], ${stateNow()}), "updatedAt" DESC, key
      OFFSET ${search.skip} LIMIT ${search.take}`;
    return this.views.of(search.actor, rows);
  }

  async total(search: Search): Promise<number> {
    const [row] = await this.db.$queryRaw<{ count: number }[]>`
      SELECT count(*)::int FROM "AgentSession" WHERE ${where(search)}`;
    return row?.count ?? 0;
  }

  async nextCursor(search: Search): Promise<string | null> {
    const next = search.skip + search.take;
    return next < (await this.total(search)) ? String(next) : null;
  }

  /** How many there would be with each value of one facet, the latest used first. */
  counts(search: Search, facet: Facet) {
    return this.db.$queryRaw<{ name: string; count: number }[]>`
      SELECT ${columnOf(facet)} AS name, count(*)::int FROM "AgentSession" WHERE ${where(search, facet)}
      GROUP BY 1 ORDER BY max("updatedAt") DESC LIMIT ${MAX_COUNTED}`;
  }
}

function where({ conditions, facets }: Search, without?: Facet): Prisma.Sql {
  const chosen = (['state', 'agent', 'cwd'] as const).flatMap((facet) => {
    const value = facet === without ? null : facets[facet];
    return typeof value === 'string' ? [sql`${columnOf(facet)} = ${fitText(value, SESSION_ROOM.cwd)}`] : [];
  });
  return join([...conditions, ...chosen], ' AND ');
}

function denyFilter({ query, state, whose }: SessionFilter): Refusal | undefined {
  if (query && query.length > MAX_QUERY) return invalid(`A search holds at most ${MAX_QUERY} characters.`);
  if (typeof state === 'string' && !SESSION_STATES.some((one) => one === state))
    return invalid(`state must be one of: ${SESSION_STATES.join(', ')}.`);
  return whose && whose !== 'mine' && whose !== 'shared' ? invalid('whose must be mine or shared.') : undefined;
}

function denyPage(cursor: string | null | undefined, take: number): Refusal | undefined {
  if (take < 1 || take > MAX_PAGE) return invalid(`A page holds 1 to ${MAX_PAGE} sessions.`);
  return cursor && !/^\d{1,9}$/.test(cursor) ? invalid('That cursor is not one that a page gave.') : undefined;
}
