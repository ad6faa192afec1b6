import { EventEmitter } from 'node:events';
import { boardKeyOf } from '../../protocol/actor.js';
import type { Failure } from '../output.js';
import { watch } from '../subscribe.js';
import { read, Reading } from './reading.js';
import { span, type Line } from './ui/line.js';
import { Shell } from './ui/shell.js';

export interface BoardSummary {
  key: string;
  repo: string;
  role: string;
}

interface CardChange {
  card: { id: string } | null;
  sameGates: boolean;
}

interface InboxChange {
  news: { cardId: string; text: string } | null;
  session: { title: string; text: string } | null;
}

export const BOARDS = '{ result: boards { key repo role } }';
const CARD_CHANGED = 'subscription ($key: String!) { result: cardChanged(boardId: $key) { card { id } sameGates } }';
const INBOX_CHANGED = 'subscription { result: inboxChanged { news { cardId text } session { title text } } }';
const SESSIONS_CHANGED = 'subscription { result: agentSessionsChanged }';

/** No event tells of a new board, a file in a session store, or the passing of time. */
const TICK_MS = 20_000;

/**
 * What the screens share: the boards, and the line to the server. An event says only where to look again, so nothing
 * is lost with one. `stale` means that anything may have changed, as after an outage.
 */
export class Workspace extends EventEmitter {
  readonly shell = new Shell(() => this.standing());
  readonly boards = new Reading(
    () => read<BoardSummary[]>(BOARDS),
    () => {
      this.emit('boards');
      this.shell.redraw();
    },
  );
  outage?: Failure;
  private isLive = false;

  start(): void {
    const stale = () => {
      this.boards.refresh();
      this.emit('stale');
    };
    const onResult = ({ news, session }: InboxChange) => {
      if (!this.isLive) stale();
      this.isLive = true;
      this.outage = undefined;
      if (news) this.shell.tell(`${news.cardId}: ${news.text}`, 'accent');
      if (session) this.shell.tell(`${session.title}: ${session.text}`, 'accent');
      this.emit('inbox');
    };
    const onLost = (failure: Failure) => {
      this.isLive = false;
      this.outage = failure;
      this.shell.redraw();
    };
    setInterval(stale, TICK_MS);
    const { signal } = new AbortController();
    void watch(INBOX_CHANGED, {}, { onResult, onLost }, signal);
    void watch(SESSIONS_CHANGED, {}, { onResult: () => this.emit('sessions'), onLost: () => undefined }, signal);
  }

  /** Tells of each change to a board's cards. One with no card may concern any of them. */
  watchBoard(key: string, onResult: (change: CardChange) => void, signal: AbortSignal): void {
    void watch(CARD_CHANGED, { key }, { onResult, onLost: () => undefined }, signal);
  }

  /** Of a board's key or a card's id. */
  mayActOn(id: string): boolean {
    const role = this.boards.value?.find(({ key }) => key === id || key === boardKeyOf(id))?.role;
    return role !== undefined && role !== 'viewer';
  }

  /** Why what is shown may be out of date. */
  troubleWith({ failure }: { failure?: Failure }): Line | undefined {
    const trouble = this.outage ?? failure;
    return trouble && [span('bad', trouble.message)];
  }

  private standing(): Line {
    if (this.isLive) return [span('good', '●'), span('muted', ' live')];
    return [this.outage ? span('bad', '○ offline, trying again') : span('muted', '○ connecting')];
  }
}
