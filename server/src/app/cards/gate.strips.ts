import { Injectable } from '@nestjs/common';
import { limitAsync, memoize, uniq } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { faultLog } from '../../infra/fault-log.js';
import { within } from '../../infra/within.js';
import { asId, denyCard, type Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { judgeRoute } from '../../protocol/commands/move.command.js';
import type { Facts, Needs } from '../../protocol/facts.js';
import { machineFault } from '../../protocol/gates/gate.js';
import { needsBetween } from '../../protocol/gates/gates.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { forwardRoute } from '../../protocol/route.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from './card.store.js';
import { movesOf, viewOfGate, type GateView } from './card.views.js';
import { FactGatherer } from './fact.gatherer.js';

const MAX_CARDS = 100;

/** A commit, or a new base, changes a card's gates and not its version. This is how long a strip may miss that. */
const SHARED_MS = 10_000;

/** How many cards git looks at together, for all browsers. Moves do not wait in this line. */
const LOOKS_AT_ONCE = 2;

/** How long a strip may hold up the news that it travels with. */
const PATIENCE_MS = 500;

export interface GateStrip {
  cardId: string;
  version: number;
  gates: GateView[];
  moves: ReturnType<typeof movesOf>;
}

/** The gates of many cards' next moves. They decide nothing, so everyone who asks shares one look at each worktree. */
@Injectable()
export class GateStrips {
  private readonly log = faultLog('gates');
  private readonly gather = limitAsync(
    (board: Board, card: Card, needs: Needs) => this.gatherer.gather(board, card, needs, 'last'),
    LOOKS_AT_ONCE,
  );
  private readonly looks = new LRUCache<string, { version: number; facts: Promise<Facts> }>({ max: 1000 });

  constructor(
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly gatherer: FactGatherer,
  ) {}

  /** In the order asked. A card that does not exist is left out. */
  async read(actor: Actor, cardIds: string[]): Promise<GateStrip[] | Refusal> {
    if (cardIds.length > MAX_CARDS) return invalid(`Ask for the gates of at most ${MAX_CARDS} cards at once.`);
    const ids = uniq(cardIds.map(asId));
    const refusal = ids.map((id) => denyCard(actor, id)).find(Boolean);
    if (refusal) return refusal;

    const cards = (await this.store.getMany(ids)).sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
    // Other cards' moves change it, so it is counted afresh, once for each lane.
    const occupancy: Occupancy = memoize(
      ({ board, card, lane }) => this.gatherer.gather(board, card, { occupancyOf: lane }),
      { getCacheKey: ({ board, lane }) => `${board.key}/${lane}` },
    );
    return Promise.all(
      cards.map(async (card) => {
        const board = await this.boards.of(card);
        const gates = await this.judge(board, card, occupancy).catch(this.faulted);
        return { cardId: card.id, version: card.version, gates, moves: movesOf(board.workflow, card) };
      }),
    );
  }

  /** Null if it takes long, and then the caller asks by itself. */
  async readIfQuick(actor: Actor, cardId: string): Promise<GateStrip | null> {
    const strips = await within(PATIENCE_MS, this.read(actor, [cardId]).catch(this.log));
    return strips instanceof Refusal ? null : (strips?.[0] ?? null);
  }

  private async judge(board: Board, card: Card, occupancy: Occupancy): Promise<GateView[]> {
    const route = forwardRoute(board.workflow, card);
    if (!route || card.archived) return [];
    const { occupancyOf: lane, links, ...needs } = needsBetween(route.from, route.to, route.gates);
    const [work, room, others] = await Promise.all([
      needs.work ? this.look(board, card, { ...needs, tip: card.custody !== null }) : {},
      lane ? occupancy({ board, card, lane }) : undefined,
      links && this.gatherer.gather(board, card, { links }),
    ]);
    return judgeRoute({ card, facts: { ...work, occupancy: room?.occupancy, links: others?.links } }, route).map(
      viewOfGate,
    );
  }

  private look(board: Board, card: Card, needs: Needs): Promise<Facts> {
    const known = this.looks.get(card.id);
    if (known?.version === card.version) return known.facts;
    const look = { version: card.version, facts: this.inTurn(board, card, needs) };
    this.looks.set(card.id, look);
    // Its time runs from when it is done, or a long line would be asked for all over again.
    void Promise.allSettled([look.facts]).then(() => {
      if (this.looks.peek(card.id) === look) this.looks.set(card.id, look, { ttl: SHARED_MS });
    });
    return look.facts;
  }

  private inTurn(board: Board, card: Card, needs: Needs): Promise<Facts> {
    // A slow remote must not hold up the line, so this look at it serves the strips that come later.
    void Promise.allSettled([board.repository.mirror.recentBase()]);
    return this.gather(board, card, needs);
  }

  private readonly faulted = (error: unknown): GateView[] => {
    this.log(error);
    return [viewOfGate({ gate: 'transition', ...machineFault("the card's gates could not be judged.") })];
  };
}

type Occupancy = (of: { board: Board; card: Card; lane: string }) => Promise<Facts>;
