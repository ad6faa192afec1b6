import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { identity } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { Config } from '../../infra/config/config.js';
import { Broadcast } from '../../infra/queue/broadcast.js';
import { Calls } from '../../infra/team/calls.js';
import { Notices } from '../../infra/team/notices.js';
import { within } from '../../infra/within.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';
import { newsOf, NOTHING, type BoardNews } from './board.news.js';
import { CardFeed, EVERY_CARD } from './card.feed.js';
import type { CardInBrief } from './card.views.js';

/** Past this many, loading the board again costs less than the replay. */
const KEPT = 500;
/** The same, for the wait on the server that gave a cursor. */
const PATIENCE_MS = 2_000;

const CURSOR = /^(\w{1,40})\.(\w{1,40})\.(\d{1,15})$/;

interface Log {
  /** Tells this log's cursors from those of another board, or of an earlier process. */
  id: string;
  /** How many entries there have ever been. */
  length: number;
  newest: BoardNews[];
}

/**
 * Numbers what happens on each board and keeps the last of it, so that a watcher can go on where it was cut off. Each
 * server numbers by itself, so a cursor names its server, and that one is asked what came after it.
 */
@Injectable()
export class BoardJournal {
  private readonly logs = new Map<string, Log>();
  private readonly watchers = new Broadcast<BoardNews>();
  private readonly lastTold = new LRUCache<string, CardInBrief>({ max: 2000 });
  private readonly replayOn;

  constructor(
    private readonly boards: BoardsService,
    private readonly config: Config,
    feed: CardFeed,
    calls: Calls,
    notices: Notices,
  ) {
    feed.share(
      'news',
      (change) => newsOf(change, boards.latest(change.board)),
      (news) => this.record(news.card.boardId, { ...news, card: this.newestOf(news.card) }),
    );
    boards.onChange(({ key }) => this.record(key, { boardChanged: true }));
    feed.doubts.listen(EVERY_CARD, (boardKey) => {
      for (const key of boardKey === null ? this.logs.keys() : [boardKey]) this.record(key, { boardChanged: true });
    });
    this.replayOn = calls.define('replay', async (boardKey: string, logId: string, place: number) => {
      // The asker may have heard of a change to the board that is still on its way here.
      await notices.catchUp();
      await boards.get(boardKey);
      const log = this.logOf(boardKey);
      return log.id === logId ? since(log, place) : undefined;
    });
  }

  /** A greeting, then what has happened since the cursor if all of that is still known, then each new change. */
  async watch(actor: Actor, boardId: string, after?: string | null) {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const log = this.logOf(board.key);
    const askedAt = log.length;
    const replayed = after ? await this.replay(board.key, after) : undefined;
    const ids = new Set(replayed?.map(({ id }) => id));
    const meanwhile = since(log, askedAt)?.filter(({ id }) => id === null || !ids.has(id));
    const backlog = replayed && meanwhile && [...replayed, ...meanwhile];
    // A watcher that is cut off again in the middle of the replay must not skip the rest of it.
    const cursor = backlog && after ? after : this.cursorOf(board.key);
    const greeting = { ...NOTHING, cursor, replays: backlog !== undefined };
    return this.watchers.stream<BoardNews>(board.key, greeting, identity, { backlog });
  }

  /** The cursor of the board's newest change. */
  cursorOf(boardKey: string): string {
    const { id, length } = this.logOf(boardKey);
    return `${this.config.nodeId}.${id}.${length}`;
  }

  /** Redis keeps one order for all, so whatever this server heard before it asked, the other has heard when it answers. */
  private async replay(boardKey: string, cursor: string): Promise<BoardNews[] | undefined> {
    const [, nodeId, logId = '', place] = CURSOR.exec(cursor) ?? [];
    if (!nodeId) return undefined;
    const answer = this.replayOn(nodeId, boardKey, logId, Number(place)).catch(() => undefined);
    return within(PATIENCE_MS, answer);
  }

  /** Two nodes' changes to a card can arrive in either order. The late one must not turn the card back. */
  private newestOf(card: CardInBrief): CardInBrief {
    const told = this.lastTold.get(card.id);
    if (told && told.version > card.version) return told;
    this.lastTold.set(card.id, card);
    return card;
  }

  private record(boardKey: string, what: Partial<BoardNews>): void {
    const log = this.logOf(boardKey);
    log.length++;
    const news = { ...NOTHING, ...what, cursor: this.cursorOf(boardKey) };
    if (log.newest.push({ ...news, bringsStrip: false }) > KEPT) log.newest.shift();
    this.watchers.publish(boardKey, news);
  }

  private logOf(boardKey: string): Log {
    const log = this.logs.get(boardKey) ?? { id: randomBytes(6).toString('hex'), length: 0, newest: [] };
    this.logs.set(boardKey, log);
    return log;
  }
}

function since({ length, newest }: Log, place: number): BoardNews[] | undefined {
  const count = length - place;
  return count >= 0 && count <= newest.length ? newest.slice(newest.length - count) : undefined;
}
