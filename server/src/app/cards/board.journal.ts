import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { identity } from 'es-toolkit';
import { Broadcast } from '../../infra/queue/broadcast.js';
import type { Actor } from '../../protocol/actor.js';
import type { BoardRules } from '../../protocol/board.js';
import { wantsSlot, type Card } from '../../protocol/card.js';
import type { CardEvent } from '../../protocol/events.js';
import { Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardFeed, EVERY_CARD, type CardChange } from './card.feed.js';
import { inBrief, lineOf, type CardInBrief, type HistoryLine } from './card.views.js';

/** Past this many, loading the board again costs less than the replay. */
const KEPT = 500;
const TEXT_LENGTH = 200;

const PRESENCE = ['created', 'archived', 'restored'] as const;

export interface BoardNews {
  cursor: string;
  replays: boolean | null;
  boardChanged: boolean;
  card: CardInBrief | null;
  change: (typeof PRESENCE)[number] | 'moved' | 'changed' | null;
  sameGates: boolean;
  sameQueue: boolean;
  /** The card's new gates are worth sending along: an edit of its sections, heard as it happens. */
  bringsStrip: boolean;
  movedFrom: string | null;
  lines: HistoryLine[];
}

const NOTHING = {
  replays: null,
  boardChanged: false,
  card: null,
  change: null,
  sameGates: false,
  sameQueue: false,
  bringsStrip: false,
  movedFrom: null,
  lines: [],
};

interface Log {
  /** Tells this log's cursors from those of another board, or of an earlier process. */
  id: string;
  /** How many entries there have ever been. */
  length: number;
  newest: BoardNews[];
}

/** Numbers what happens on each board and keeps the last of it, so that a watcher can go on where it was cut off. */
@Injectable()
export class BoardJournal {
  private readonly logs = new Map<string, Log>();
  private readonly watchers = new Broadcast<BoardNews>();

  constructor(
    private readonly boards: BoardsService,
    feed: CardFeed,
  ) {
    feed.listen(EVERY_CARD, (change) => this.record(change.card.boardKey, newsOf(change, boards.latest(change.board))));
    boards.onChange(({ key }) => this.record(key, { boardChanged: true }));
    feed.doubts.listen(EVERY_CARD, (key) => this.record(key, { boardChanged: true }));
  }

  /** A greeting, then what has happened since the cursor if all of that is still known, then each new change. */
  async watch(actor: Actor, boardId: string, after?: string | null) {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const log = this.logOf(board.key);
    const missed = after ? missedSince(log, after) : undefined;
    // A watcher that is cut off again in the middle of the replay must not skip the rest of it.
    const cursor = cursorAt(log, log.length - (missed?.length ?? 0));
    const greeting = { ...NOTHING, cursor, replays: missed !== undefined };
    return this.watchers.stream<BoardNews>(board.key, greeting, identity, missed);
  }

  /** The cursor of the board's newest change. */
  cursorOf(boardKey: string): string {
    const log = this.logOf(boardKey);
    return cursorAt(log, log.length);
  }

  private record(boardKey: string, what: Partial<BoardNews>): void {
    const log = this.logOf(boardKey);
    const news = { ...NOTHING, ...what, cursor: cursorAt(log, ++log.length) };
    if (log.newest.push({ ...news, bringsStrip: false }) > KEPT) log.newest.shift();
    this.watchers.publish(boardKey, news);
  }

  private logOf(boardKey: string): Log {
    const log = this.logs.get(boardKey) ?? { id: randomBytes(6).toString('hex'), length: 0, newest: [] };
    this.logs.set(boardKey, log);
    return log;
  }
}

const cursorAt = ({ id }: Log, place: number) => `${id}.${place}`;

function missedSince({ id, length, newest }: Log, cursor: string): BoardNews[] | undefined {
  const [, logId, place] = /^(\w+)\.(\d{1,15})$/.exec(cursor) ?? [];
  const count = length - Number(place);
  return logId === id && count >= 0 && count <= newest.length ? newest.slice(newest.length - count) : undefined;
}

const shorten = (text: string) => clip(text, TEXT_LENGTH);

const leavesGates = (event: CardEvent) =>
  event.type === 'edited'
    ? Object.keys(event.sections).length === 0
    : ['commented', 'assigned', 'reordered', 'claim_renewed'].includes(event.type);

const leavesQueue = (before: Card, after: Card) =>
  (!wantsSlot(before.run) && !wantsSlot(after.run)) ||
  (before.run === after.run && before.priority === after.priority && before.rank === after.rank);

function newsOf({ before, card, events, actor, now }: CardChange, board: BoardRules): Partial<BoardNews> {
  const { attention, ...brief } = inBrief(card, board);
  const movedFrom = events.find((event) => event.type === 'moved')?.from ?? null;
  return {
    card: { ...brief, attention: attention && { ...attention, message: shorten(attention.message) } },
    change: PRESENCE.find((type) => events.some((event) => event.type === type)) ?? (movedFrom ? 'moved' : 'changed'),
    sameGates: events.every(leavesGates),
    sameQueue: leavesQueue(before, card),
    bringsStrip: events.some((event) => event.type === 'edited' && !leavesGates(event)),
    movedFrom,
    lines: events
      .map((event) => lineOf(event, actor, new Date(now)))
      .flatMap((line) => (line.text ? { ...line, text: shorten(line.text) } : [])),
  };
}
