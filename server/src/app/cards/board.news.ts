import { randomUUID } from 'node:crypto';
import type { BoardRules } from '../../protocol/board.js';
import { wantsSlot, type Card } from '../../protocol/card.js';
import type { CardEvent } from '../../protocol/events.js';
import { clip } from '../../protocol/text.js';
import type { CardChange } from './card.feed.js';
import { leavesFilters } from './card.filter.js';
import { inBrief, lineOf, type CardInBrief, type HistoryLine } from './card.views.js';

const TEXT_LENGTH = 200;

const PRESENCE = ['created', 'archived', 'restored'] as const;

export interface BoardNews {
  /** The same on every node. Null for what is not a change to a card. */
  id: string | null;
  cursor: string;
  replays: boolean | null;
  boardChanged: boolean;
  card: CardInBrief | null;
  change: (typeof PRESENCE)[number] | 'moved' | 'changed' | null;
  sameGates: boolean;
  sameQueue: boolean;
  sameMatches: boolean;
  sameText: boolean;
  /** The card's new gates are worth sending along: an edit of its sections, heard as it happens. */
  bringsStrip: boolean;
  movedFrom: string | null;
  lines: HistoryLine[];
}

export const NOTHING = {
  id: null,
  replays: null,
  boardChanged: false,
  card: null,
  change: null,
  sameGates: false,
  sameQueue: false,
  sameMatches: false,
  sameText: false,
  bringsStrip: false,
  movedFrom: null,
  lines: [],
};

const shorten = (text: string) => clip(text, TEXT_LENGTH);

const leavesGates = (event: CardEvent) =>
  event.type === 'edited'
    ? Object.keys(event.sections).length === 0
    : ['commented', 'assigned', 'reordered', 'claim_renewed'].includes(event.type);

const leavesQueue = (before: Card, after: Card) =>
  (!wantsSlot(before.run) && !wantsSlot(after.run)) ||
  (before.run === after.run && before.priority === after.priority && before.rank === after.rank);

export function newsOf({ before, card, events, actor, now }: CardChange, board: BoardRules) {
  const { attention, ...brief } = inBrief(card, board);
  const movedFrom = events.find((event) => event.type === 'moved')?.from ?? null;
  const change: BoardNews['change'] =
    PRESENCE.find((type) => events.some((event) => event.type === type)) ?? (movedFrom ? 'moved' : 'changed');
  return {
    id: randomUUID(),
    card: { ...brief, attention: attention && { ...attention, message: shorten(attention.message) } },
    change,
    sameGates: events.every(leavesGates),
    sameQueue: leavesQueue(before, card),
    sameMatches: change === 'changed' && before.rank === card.rank && leavesFilters(before, card),
    sameText: before.title === card.title && before.description === card.description,
    bringsStrip: events.some((event) => event.type === 'edited' && !leavesGates(event)),
    movedFrom,
    lines: events
      .map((event) => lineOf(event, actor, new Date(now)))
      .flatMap((line) => (line.text ? { ...line, text: shorten(line.text) } : [])),
  } satisfies Partial<BoardNews>;
}
