import { setImmediate as breathe, setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { difference, pick } from 'es-toolkit';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import type { Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { Reach, type Footprint } from '../../protocol/footprint.js';
import { plannedPaths } from '../../protocol/overlap.js';
import { Refusal } from '../../protocol/refusal.js';
import { shownRepository } from '../../protocol/repository.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { viewOfDelay } from '../cards/card.views.js';
import { MOST_CARDS, Surveyor } from './surveyor.js';

const REST_MS = 1000;
const MOST_PATHS = 100;
const MOST_OVERLAPS = 100;

export type MonitorView = Awaited<ReturnType<Monitor['survey']>>;

const someOf = (paths: string[]) => ({ paths: paths.slice(0, MOST_PATHS), count: paths.length });

const named = (card: Card, board: WholeBoard) => ({
  ...pick(card, ['id', 'title', 'lane']),
  repository: shownRepository(card, board),
});

const viewOfLive = ({ card, committed, uncommitted, trouble }: Footprint, board: WholeBoard) => ({
  card: named(card, board),
  holder: card.run?.holder.name ?? '',
  agent: card.run?.agent ?? null,
  waitsForPerson: card.run?.parked ?? false,
  uncommitted: someOf(uncommitted),
  committed: someOf(difference(committed, uncommitted)),
  planned: someOf(plannedPaths(card.sections)),
  trouble,
});

/** Who is changing which files on a board. It looks only when it is asked. */
@Injectable()
export class Monitor {
  private readonly mutex = new KeyedMutex();
  private readonly nextLooks = new Map<string, Promise<MonitorView>>();

  constructor(
    private readonly boards: BoardsService,
    private readonly surveyor: Surveyor,
  ) {}

  /** Callers share the next look, which begins after they asked, and a rest after the last one ended. */
  async read(actor: Actor, boardId: string): Promise<MonitorView | Refusal> {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const { key } = board;
    let look = this.nextLooks.get(key);
    if (!look) {
      look = this.mutex.run(key, () => {
        this.nextLooks.delete(key);
        return this.survey(board);
      });
      this.nextLooks.set(key, look);
      void this.mutex.run(key, () => delay(REST_MS, undefined, { ref: false }));
    }
    return look;
  }

  private async survey(board: WholeBoard) {
    const [running, held] = await Promise.all([
      this.surveyor.withRuns(board, { state: 'running' }),
      this.surveyor.withRuns(board, { state: 'queued', heldById: { not: null } }),
    ]);
    const live = await this.surveyor.live(running.slice(0, MOST_CARDS).filter(({ run }) => run?.state === 'running'));
    const unlanded = live.length > 0 ? await this.surveyor.unlanded(board, running) : [];
    const overlaps = await overlapsAmong(live, unlanded, board);
    const delayed = held.slice(0, MOST_CARDS).flatMap((card) => {
      const behind = viewOfDelay(card);
      return behind ? { card: named(card, board), behind } : [];
    });
    return {
      live: live.map((footprint) => viewOfLive(footprint, board)),
      overlaps: overlaps.slice(0, MOST_OVERLAPS),
      delayed,
      hasMore: running.length > MOST_CARDS || held.length > MOST_CARDS || overlaps.length > MOST_OVERLAPS,
    };
  }
}

/** Of each live card with each other card. Those that have changed the same files come first. */
async function overlapsAmong(live: Footprint[], unlanded: Footprint[], board: WholeBoard) {
  const all = [...live, ...unlanded].map((footprint) => new Reach(footprint, board));
  const overlaps = [];
  for (const [place, one] of all.slice(0, live.length).entries()) {
    for (const other of all.slice(place + 1)) {
      // Large plans take tens of milliseconds a pair, and moves must not wait for all of them.
      await breathe();
      const { changed, planned } = one.sharedWith(other);
      if (changed.length + planned.length === 0) continue;
      const cards = { card: named(one.footprint.card, board), other: named(other.footprint.card, board) };
      const isOtherLive = live.includes(other.footprint);
      overlaps.push({ ...cards, isOtherLive, changed: someOf(changed), planned: someOf(planned) });
    }
  }
  return overlaps.sort((a, b) => b.changed.count - a.changed.count);
}
