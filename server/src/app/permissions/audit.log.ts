import { Injectable } from '@nestjs/common';
import { Database, Prisma } from '../../infra/database/database.js';
import { actorOn, boardKeyOf, isTeammate, type Actor } from '../../protocol/actor.js';
import type { AuditEntry } from '../../protocol/permissions/audit.js';
import { forbidden, invalid, Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';

const PAGE = 500;
const SCREEN = 50;

/** A day, or a time with its offset. */
const TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

/**
 * Matched as text, because Postgres's JSON operators fail on some strings that an entry may hold. It is the condition of
 * a partial index, word for word.
 */
const IS_DENIAL = Prisma.sql`strpos(data::text, '"decision":"deny"') > 0`;

export interface AuditFilter {
  card?: string | null;
  since?: string | null;
  /** The id of the last entry that the reader has. */
  after?: string | null;
}

type StoredEntry = AuditEntry & { id: string; at: string };

interface Row {
  id: bigint;
  at: Date;
  data: unknown;
}

const entryOf = ({ id, at, data }: Row): StoredEntry => ({
  id: String(id),
  at: at.toISOString(),
  ...(data as AuditEntry),
});

interface Where {
  boardKey: string;
  cardId?: string;
  at?: { gte: Date };
}

/** Every decision on a permission request. */
@Injectable()
export class AuditLog {
  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
  ) {}

  async append(entry: AuditEntry): Promise<void> {
    const data = { boardKey: boardKeyOf(entry.card), cardId: entry.card, at: new Date(), data: { ...entry } };
    await this.db.auditEntry.createMany({ data });
  }

  async page(actor: Actor, key: string, filter: AuditFilter) {
    const where = await this.open(actor, key, filter);
    return where instanceof Refusal ? where : this.read(where, filter.after);
  }

  /** Newest first, for a person to read. `after` goes on to older ones. */
  async latest(actor: Actor, key: string, filter: Omit<AuditFilter, 'since'> & { decision?: string | null }) {
    const where = await this.open(actor, key, filter);
    if (where instanceof Refusal) return where;
    const { decision, after } = filter;
    if (decision && decision !== 'allow' && decision !== 'deny') return invalid('A decision is allow or deny.');
    const rows = await this.db.$queryRaw<Row[]>`
      SELECT id, at, data FROM "AuditEntry" WHERE "boardKey" = ${where.boardKey}
        ${where.cardId ? Prisma.sql`AND "cardId" = ${where.cardId}` : Prisma.empty}
        ${after ? Prisma.sql`AND id < ${BigInt(after)}` : Prisma.empty}
        ${decision ? Prisma.sql`AND ${decision === 'deny' ? IS_DENIAL : Prisma.sql`NOT ${IS_DENIAL}`}` : Prisma.empty}
      ORDER BY id DESC LIMIT ${SCREEN + 1}`;
    const entries = rows.slice(0, SCREEN).map(entryOf);
    return { entries, next: (rows.length > SCREEN && entries.at(-1)?.id) || null };
  }

  /** JSONL, a page at a time. A page is read only when the one before it has been taken. */
  async export(actor: Actor, key: string, filter: AuditFilter): Promise<AsyncIterable<string> | Refusal> {
    const where = await this.open(actor, key, filter);
    return where instanceof Refusal ? where : this.lines(where, filter.after);
  }

  private async *lines(where: Where, start?: string | null): AsyncIterable<string> {
    for (let after: string | null | undefined = start ?? undefined; after !== null;) {
      const { entries, next } = await this.read(where, after);
      yield entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');
      after = next;
    }
  }

  private async read(where: Where, after?: string | null): Promise<{ entries: StoredEntry[]; next: string | null }> {
    const id = after ? { gt: BigInt(after) } : { gte: await this.firstId(where) };
    const rows = await this.db.auditEntry.findMany({ where: { ...where, id }, orderBy: { id: 'asc' }, take: PAGE });
    const entries = rows.map(entryOf);
    return { entries, next: entries[PAGE - 1]?.id ?? null };
  }

  /** `OFFSET 0` keeps Postgres from walking the ids from the oldest until it meets the time. */
  private async firstId({ boardKey, cardId, at }: Where): Promise<bigint> {
    if (!at || cardId) return 0n;
    const [first] = await this.db.$queryRaw<{ id: bigint }[]>`
      SELECT coalesce(min(id), (SELECT max(id) + 1 FROM "AuditEntry"), 0) AS id
      FROM (SELECT id FROM "AuditEntry" WHERE "boardKey" = ${boardKey} AND at >= ${at.gte} OFFSET 0) since`;
    return first?.id ?? 0n;
  }

  private async open(actor: Actor, key: string, { card, since, after }: AuditFilter): Promise<Where | Refusal> {
    const board = await this.boards.open(actor, key);
    if (board instanceof Refusal) return board;
    if (!isTeammate(actorOn(actor, board.key))) return forbidden('Only an admin or a member may read the audit log.');

    const cardId = card?.trim().toUpperCase();
    if (cardId !== undefined && !new RegExp(`^${board.key}-\\d+$`).test(cardId))
      return invalid(`"${clip(cardId, 40)}" is not the id of a card on ${board.key}.`);
    if (typeof since === 'string' && !(TIME.test(since) && Date.parse(since) >= 0))
      return invalid(`"${clip(since, 40)}" is not a time. Write it as 2027-01-31 or 2027-01-31T18:00:00Z.`);
    if (!/^\d{1,18}$/.test(after ?? '0')) return invalid('That cursor did not come from this list.');
    return { boardKey: board.key, cardId, at: since ? { gte: new Date(since) } : undefined };
  }
}
