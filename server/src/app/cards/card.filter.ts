import { isEqual, uniq } from 'es-toolkit';
import { inAnyCase } from '../../infra/database/any-case.js';
import { Prisma } from '../../infra/database/database.js';
import { needsPerson } from '../../protocol/inbox.js';
import type { BoardRules } from '../../protocol/board.js';
import { attentionOf, PRIORITIES, type Card } from '../../protocol/card.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { repositoryNamed } from '../../protocol/repository.js';
import { clip, list } from '../../protocol/text.js';

const { sql, raw } = Prisma;

const MAX_TEXT_LENGTH = 500;
const MAX_LABELS = 50;
const MAX_IDS = 100;

/** A card must meet every part. A part that is null, false or empty asks nothing. */
export interface CardFilter {
  /** It is one of them. A watcher asks this to learn whether a changed card still meets its filter. */
  ids?: string[] | null;
  query?: string | null;
  /** It has all of them. */
  labels?: string[] | null;
  /** A person's id, or `nobody`. */
  assignee?: string | null;
  /** It has one of them. */
  priorities?: string[] | null;
  needsPerson?: boolean | null;
  /** The name of one of the board's. */
  repository?: string | null;
  /** The archive, instead of the lanes. */
  archived?: boolean | null;
}

export function denyFilter(board: BoardRules, filter: CardFilter): Refusal | undefined {
  const { ids, query, labels, assignee, priorities } = filter;
  const repository = repositoryNamed(board, filter.repository || null);
  if (repository instanceof Refusal) return repository;
  if ((ids?.length ?? 0) > MAX_IDS) return invalid(`A filter names at most ${MAX_IDS} cards.`);
  if ((labels?.length ?? 0) > MAX_LABELS) return invalid(`A filter names at most ${MAX_LABELS} labels.`);
  if (
    [query, assignee, ...(labels ?? []), ...(ids ?? [])].some(
      (text) => text && (text.length > MAX_TEXT_LENGTH || text.includes('\0')),
    )
  ) {
    return invalid(`A query, label, assignee or id is text of at most ${MAX_TEXT_LENGTH} characters.`);
  }
  const unknown = priorities?.find((name) => !PRIORITIES.some((priority) => priority === name));
  return unknown === undefined
    ? undefined
    : invalid(`"${clip(unknown, 40)}" is no priority. These are: ${list([...PRIORITIES])}.`);
}

/** The filter as conditions on "Card", but for `archived`, which chooses the cards that these narrow. */
export function conditionsOf(
  { key, repositoryNames: [first] }: BoardRules,
  { ids, query, labels, assignee, priorities, needsPerson, repository }: CardFilter,
): Prisma.Sql[] {
  const text = query?.trim();
  return [
    ids?.length ? sql`id = ANY(${ids}::text[])` : null,
    text ? matching(key, text) : null,
    repository ? sql`coalesce(repository, ${first}) = ${repository.trim().toLowerCase()}` : null,
    labels?.length ? sql`labels @> ${labels}::text[]` : null,
    assignee === 'nobody' ? raw('"assigneeId" IS NULL') : assignee ? sql`"assigneeId" = ${assignee}` : null,
    priorities?.length ? sql`priority = ANY(${uniq(priorities)}::text[])` : null,
    needsPerson ? raw('"needsPersonSince" IS NOT NULL') : null,
  ].filter((condition) => condition !== null);
}

const filteredBy = (card: Card) => [
  card.repository,
  card.labels,
  card.assignee?.id,
  card.priority,
  needsPerson(attentionOf(card)),
];

/** Nothing that `conditionsOf` reads has changed, unless it is the title or the description. */
export const leavesFilters = (before: Card, after: Card) => isEqual(filteredBy(before), filteredBy(after));

function matching(boardKey: string, text: string): Prisma.Sql {
  // An input method may give full-width letters and digits.
  const id = text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/^#?(?=\d+$)/, `${boardKey}-`);
  const pattern = inAnyCase(text);
  return sql`(id = ${id} OR title ~ ${pattern} OR description ~ ${pattern} OR array_to_string(labels, E'\\n') ~ ${pattern})`;
}
