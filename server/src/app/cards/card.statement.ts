import { omit } from 'es-toolkit';
import { Prisma } from '../../infra/database/database.js';
import { signatureOf } from '../../protocol/actor.js';
import type { BoardRules } from '../../protocol/board.js';
import { attentionOf, HEADING, holdsSlot, LEASE_MS, PRIORITIES, type Card, type Run } from '../../protocol/card.js';
import { deliveryStateOf } from '../../protocol/delivery.js';
import type { CardEvent, Stamp } from '../../protocol/events.js';
import { linksOf } from '../../protocol/graph/links.js';
import { asksAnew, mentionsAmong, needsPerson } from '../../protocol/inbox.js';
import { closingDue } from '../../protocol/issue.js';
import { waitsFor, type Job } from '../../protocol/jobs.js';
import { narrate } from '../../protocol/narration.js';
import { plannedIn, planningOf, revisedBy } from '../../protocol/planning.js';
import { publishingDue } from '../../protocol/publishing.js';
import { placeOnPath } from '../../protocol/route.js';
import { clip } from '../../protocol/text.js';
import { MOST_TRIES } from '../../protocol/webhooks/attempt.js';
import type { NewMessage } from '../webhooks/subscriptions.js';
import { adoptionParts } from './adoption.statement.js';
import { replaceLinks } from './link.queries.js';

const { sql, join, raw, empty } = Prisma;
const json = (value: unknown) => sql`${JSON.stringify(value)}::text::json`;

const MENTION_LENGTH = 1000;

const CONTENT = [...HEADING, 'sections'] as const;
const COLUMNS = ['id', 'boardKey', 'number', 'version', 'lane', 'rank', 'archived', ...CONTENT] as const;

/** A run's columns that are set as it starts, and those that follow the card. Its worker writes its lease and usage. */
const SET_ONCE = ['"tokenHash"', 'model', '"leaseUntil"'];
const CHANGING = [
  'specialist',
  'holder',
  'agent',
  'state',
  '"holdsSlot"',
  'urgency',
  'stage',
  'rank',
  'message',
  '"heldUntil"',
  '"heldById"',
  '"expiresAt"',
  '"endedAt"',
];
const UPDATE_RUN = raw(
  [
    ...SET_ONCE.map((column) => `${column} = coalesce("Run".${column}, excluded.${column})`),
    ...CHANGING.map((column) => `${column} = excluded.${column}`),
  ].join(),
);

export interface Save extends Stamp {
  before: Card;
  after: Card;
  events: CardEvent[];
  jobs: Job[];
  /** For the board's webhooks. */
  messages: NewMessage[];
}

/**
 * One statement that saves a card with its history, evidence, runs and jobs. Every part selects from `card`, which is
 * empty unless the row is still the version that was judged and `condition` holds. So all of it is saved, or none.
 */
export function saveStatement(board: BoardRules, save: Save, condition: Prisma.Sql | undefined): Prisma.Sql {
  const parts = [
    ...insertHistory(save),
    ...insertRevision(save),
    ...insertEvidence(save),
    ...insertArtifacts(save),
    ...insertMentions(save),
    ...upsertRuns(board, save),
    ...upsertDelivery(board, save),
    ...upsertIssue(save),
    ...adoptionParts(save.before, save.after),
    ...(changesLinks(save) ? replaceLinks(linksOf(save.after)) : []),
    ...insertMessages(save),
    ...insertJobs(save),
  ];
  const named = parts.map((part, index) => sql`${raw(`part${index}`)} AS (${part})`);
  return sql`WITH ${join([sql`card AS (${writeCard(save, condition)})`, ...named])} SELECT id FROM card`;
}

export const changesLinks = ({ before, after }: Save) =>
  before.dependsOn !== after.dependsOn || before.subCards !== after.subCards;

function writeCard({ before, after, now }: Save, condition: Prisma.Sql | undefined): Prisma.Sql {
  const { id, boardKey, number, version, lane, rank, title, description, priority, labels, sections } = after;
  const judged = sql`id = ${id} AND version = ${before.version} ${condition ? sql`AND ${condition}` : empty}`;
  if (after === before) return sql`SELECT id FROM "Card" WHERE ${judged}`;

  const sinceBefore = needsPerson(attentionOf(after)) ? raw('"needsPersonSince"') : raw('NULL');
  const since = asksAnew(before, after) ? sql`${new Date(now)}::timestamptz` : sinceBefore;
  const state = sql`${version}, ${lane}, ${rank}, ${json(omit(after, COLUMNS))}, ${waitsFor(after)}, ${since},
    ${after.archived}, ${after.assignee?.id ?? null}, ${after.worker ?? null}`;
  const content = () =>
    sql`${title}, ${description}, ${priority}, ${labels}::text[], ${json(sections)}, ${after.repository ?? null}`;
  const stateColumns = raw(
    'version, lane, rank, progress, "waitsFor", "needsPersonSince", archived, "assigneeId", "workerId"',
  );
  const contentColumns = raw('title, description, priority, labels, sections, repository');
  if (before.version === 0) {
    return sql`INSERT INTO "Card" (id, "boardKey", number, ${stateColumns}, ${contentColumns})
      VALUES (${id}, ${boardKey}, ${number}, ${state}, ${content()}) RETURNING id`;
  }
  // A move does not send a large card's text again.
  const edited = before.repository !== after.repository || CONTENT.some((column) => before[column] !== after[column]);
  const setContent = edited ? sql`, (${contentColumns}) = (${content()})` : empty;
  return sql`UPDATE "Card" SET (${stateColumns}) = (${state}) ${setContent} WHERE ${judged} RETURNING id`;
}

function insertHistory({ after, events, actor, now }: Save): Prisma.Sql[] {
  const told = events.filter((event) => narrate(event, actor) !== null);
  if (told.length === 0) return [];
  const types = told.map(({ type }) => type);
  const bodies = told.map((event) =>
    JSON.stringify({ ...event, detail: undefined, bytes: undefined, tokenHash: undefined }),
  );
  return [
    sql`INSERT INTO "Event" ("cardId", version, type, actor, data, at)
      SELECT card.id, ${after.version}, event.type, ${json(signatureOf(actor))}, event.body::json, ${new Date(now)}
      FROM card, unnest(${types}::text[], ${bodies}::text[]) WITH ORDINALITY AS event (type, body, place)
      ORDER BY event.place`,
  ];
}

function insertRevision({ before, after, actor, now }: Save): Prisma.Sql[] {
  const { revision } = planningOf(after);
  if (revision === planningOf(before).revision) return [];
  const hasMoved = before.version > 0 && after.repository !== before.repository;
  const changed = [...revisedBy(after.sections, before.sections), ...(hasMoved ? ['repository'] : [])];
  return [
    sql`INSERT INTO "Revision" ("cardId", number, by, at, changed, sections)
      SELECT id, ${revision}, ${actor.name}, ${new Date(now)}, ${changed}::text[],
        ${json(plannedIn(after.sections))} FROM card`,
  ];
}

/** In one part, since the parts of a statement run in no set order. */
function insertEvidence({ events }: Save): Prisma.Sql[] {
  const recorded = events.filter((event) => event.type === 'evidence_recorded');
  if (recorded.length === 0) return [];
  const records = recorded.map(({ evidence }) => JSON.stringify(evidence));
  const details = recorded.map(({ detail }) => JSON.stringify(detail));
  return [
    sql`INSERT INTO "Evidence" ("cardId", record, detail)
      SELECT card.id, found.record::json, found.detail::json
      FROM card, unnest(${records}::text[], ${details}::text[]) WITH ORDINALITY AS found (record, detail, place)
      ORDER BY found.place`,
  ];
}

const insertArtifacts = ({ events }: Save) =>
  events.flatMap((event) => {
    if (event.type !== 'evidence_recorded' || event.evidence.kind !== 'artifact') return [];
    const { id, mediaType } = event.evidence.artifact;
    return sql`INSERT INTO "Artifact" (id, "cardId", "mediaType", bytes) SELECT ${id}, id, ${mediaType}, ${event.bytes} FROM card`;
  });

const insertMentions = ({ events, actor, now }: Save) =>
  mentionsAmong(events).map(
    ({ personId, text }) => sql`INSERT INTO "Mention" ("personId", "cardId", by, text, at)
      SELECT ${personId}, id, ${actor.name}, ${json(clip(text, MENTION_LENGTH))}, ${new Date(now)} FROM card`,
  );

/** The lock passes over a target that is being removed, whose foreign key would otherwise fail the card's save. */
function insertMessages({ messages, now }: Save): Prisma.Sql[] {
  if (messages.length === 0) return [];
  const [ids, targetIds] = [messages.map(({ id }) => id), messages.map(({ targetId }) => targetId)];
  const events = messages.map(({ event }) => JSON.stringify(event));
  return [
    sql`INSERT INTO "WebhookMessage" (id, "targetId", "cardId", event, at, state, "triesLeft", "dueAt")
      SELECT message.id, target.id, card.id, message.event::json, ${new Date(now)}, 'pending', ${MOST_TRIES}, ${new Date(now)}
      FROM card, unnest(${ids}::text[], ${targetIds}::text[], ${events}::text[])
        WITH ORDINALITY AS message (id, "targetId", event, place)
      JOIN "WebhookTarget" target ON target.id = message."targetId"
      ORDER BY message.place FOR KEY SHARE OF target`,
  ];
}

const insertJobs = ({ jobs }: Save) =>
  jobs.map(
    (job) => sql`INSERT INTO "Outbox" (id, job) SELECT ${job.id}, ${json(job)} FROM card ON CONFLICT DO NOTHING`,
  );

function upsertDelivery(board: BoardRules, { before, after, now }: Save): Prisma.Sql[] {
  const due = publishingDue(after, board, now);
  const isSame = before.delivery === after.delivery && before.pullRequest === after.pullRequest;
  if (isSame && due === null && publishingDue(before, board, now) === null) return [];
  const { delivery, pullRequest } = after;
  const since = new Date(delivery?.landing?.at ?? delivery?.order?.at ?? now);
  const open = pullRequest?.state === 'open' ? pullRequest.number : null;
  return [
    sql`INSERT INTO "Delivery" ("cardId", "boardKey", state, since, "pullRequest", "publishAt")
      SELECT id, ${after.boardKey}, ${deliveryStateOf(after)}, ${since}, ${open}::int,
        ${due === null ? null : new Date(due)}::timestamptz FROM card
      ON CONFLICT ("cardId") DO UPDATE
      SET (state, since, "pullRequest", "publishAt") =
        (excluded.state, excluded.since, excluded."pullRequest", excluded."publishAt")`,
  ];
}

function upsertIssue({ before, after }: Save): Prisma.Sql[] {
  const due = closingDue(after);
  if (!after.issue || (before.issue && closingDue(before) === due)) return [];
  return [
    sql`INSERT INTO "ImportedIssue" ("boardKey", source, number, "cardId", "closeAt")
      SELECT ${after.boardKey}, ${after.issue.source}, ${after.issue.number}, id, ${due && new Date(due)}::timestamptz FROM card
      ON CONFLICT ("cardId") DO UPDATE SET "closeAt" = excluded."closeAt"`,
  ];
}

function upsertRuns({ workflow }: BoardRules, { before, after, events, now }: Save): Prisma.Sql[] {
  const started = events.find((event) => event.type === 'run_started');
  const { tokenHash = null } = started ?? events.find((event) => event.type === 'claimed') ?? {};
  const date = (time: number | null | undefined) => (typeof time === 'number' ? new Date(time) : null);
  const upsert = (run: Run, { ending, message }: { ending?: string; message?: string | null } = {}) => sql`
    INSERT INTO "Run" (id, "cardId", "boardKey", "cardNumber", lane, "queuedAt",
      "tokenHash", model, "leaseUntil", ${raw(CHANGING.join())})
    SELECT ${run.id}, id, ${after.boardKey}, ${after.number}, ${run.lane},
      ${date(now)}, ${run === after.run ? tokenHash : null}, ${started?.model ?? null}, ${date(started ? now + LEASE_MS : null)},
      ${run.specialist}, ${run.holder.name}, ${run.agent}, ${ending ?? run.state}, ${!ending && holdsSlot(run)},
      ${PRIORITIES.indexOf(after.priority)}, ${workflow.path.indexOf(placeOnPath(workflow, after))}, ${after.rank},
      ${message?.replaceAll('\0', '') ?? null},
      ${date(run.hold?.until)}, ${run.hold?.overlap?.runId ?? null}, ${date(run.expiresAt)}, ${date(ending ? now : null)}
    FROM card
    ON CONFLICT (id) DO UPDATE SET ${UPDATE_RUN}`;

  const ended = events.filter((event) => event.type === 'run_ended');
  const changed = after.run !== before.run || after.priority !== before.priority || after.rank !== before.rank;
  return [...ended.map((event) => upsert(event.run, event)), ...(after.run && changed ? [upsert(after.run)] : [])];
}
