import { Injectable } from '@nestjs/common';
import { once, pick } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { Nodes } from '../../infra/team/nodes.js';
import { SYSTEM, type Actor } from '../../protocol/actor.js';
import { openQuestion, type Card } from '../../protocol/card.js';
import { savedWorkOf } from '../../protocol/checkpoint.js';
import { judgeRoute, needsToMove } from '../../protocol/commands/move.command.js';
import { transition } from '../../protocol/gates/transition.gate.js';
import { viewOfIssue } from '../../protocol/issue.js';
import { planningOf } from '../../protocol/planning.js';
import { Refusal } from '../../protocol/refusal.js';
import { forwardRoute, routeTo } from '../../protocol/route.js';
import { customSectionsOf, SECTION_NAMES } from '../../protocol/sections.js';
import { viewOfAdoption } from '../../protocol/sessions/adoption.js';
import { NO_USAGE, usageIn, type Usage } from '../../protocol/usage.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardHistory } from './card.history.js';
import { CardStore } from './card.store.js';
import { deliveryInFull, inBrief, movesOf, viewOfDelay, viewOfGate, type GateView } from './card.views.js';
import { FactGatherer } from './fact.gatherer.js';

const RUNS_SHOWN = 50;

export type CardView = Awaited<ReturnType<CardReader['view']>>;

export type WholeCardView = Awaited<ReturnType<typeof inFull>>;

export async function inFull(view: CardView) {
  const parts = [view.gates(), view.runs(), view.usage(), view.comments(), view.history()] as const;
  const [gates, runs, usage, comments, history] = await Promise.all(parts);
  return { ...view, gates, runs, usage, comments, history };
}

/** Shows one card. Its gates are judged on each read, by the code that judges its moves. */
@Injectable()
export class CardReader {
  constructor(
    private readonly db: Database,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly gatherer: FactGatherer,
    private readonly history: CardHistory,
    private readonly nodes: Nodes,
    private readonly config: Config,
  ) {}

  async read(actor: Actor, cardId: string): Promise<CardView | Refusal> {
    const card = await this.store.open(actor, cardId);
    return card instanceof Refusal ? card : this.view(card);
  }

  /** The gates of a move to `lane`, or else of the next forward move. It moves nothing, and runs no check. */
  async gates(actor: Actor, cardId: string, lane?: string | null): Promise<GateView[] | Refusal> {
    const card = await this.store.open(actor, cardId);
    return card instanceof Refusal ? card : this.judge(card, lane ?? undefined, 'fresh');
  }

  /** The parts that cost a query or a look with git are functions, for the callers that want them. */
  async view(card: Card) {
    const board = await this.boards.of(card);
    const question = openQuestion(card);
    const { id, boardId, lane, version, title, priority, labels, ...state } = inBrief(card, board);
    return {
      ...{ id, boardId, lane, version, title, description: card.description, priority, labels },
      ...pick(card.sections, SECTION_NAMES),
      sections: customSectionsOf(card.sections),
      revision: planningOf(card).revision,
      gates: once(() => this.judge(card, undefined, 'recent')),
      ...state,
      ...deliveryInFull(card, board),
      issue: viewOfIssue(card),
      adoption: viewOfAdoption(card),
      question: question && pick(question, ['id', 'kind', 'text', 'choices']),
      handoff: card.handoff && { ...card.handoff, by: card.handoff.by.name },
      delay: viewOfDelay(card),
      waivers: card.waivers,
      savedWork: savedWorkOf(id, card.standIn),
      worker: (!this.config.isAlone && card.worker && this.nodes.find(card.worker)?.name) || null,
      pendingMove: card.request && pick(card.request, ['id', 'to', 'commit']),
      moves: movesOf(board.workflow, card),
      runs: once(async () => (card.runCount === 0 ? [] : this.runs(id))),
      usage: once(async () => (card.runCount === 0 ? NO_USAGE : this.usage(id))),
      comments: once(() => this.history.comments(id)),
      history: once(() => this.history.recent(id)),
    };
  }

  private async judge(card: Card, lane: string | undefined, age: 'fresh' | 'recent'): Promise<GateView[]> {
    const board = await this.boards.of(card);
    const route = lane === undefined ? forwardRoute(board.workflow, card) : routeTo(board.workflow, card, lane);
    if (route) {
      const facts = await this.gatherer.gather(board, card, needsToMove(card, board, { to: route.to.id }), age);
      return judgeRoute({ card, facts }, route).map(viewOfGate);
    }
    if (lane === undefined || board.workflow.find(lane)?.id === card.lane) return [];
    return [{ gate: 'transition', ...transition({ card, board, actor: SYSTEM, now: Date.now() }, { to: lane }) }];
  }

  private async runs(cardId: string) {
    const rows = await this.db.run.findMany({ where: { cardId }, orderBy: { queuedAt: 'desc' }, take: RUNS_SHOWN });
    return rows.reverse().map((row) => ({
      ...pick(row, ['id', 'specialist', 'state', 'lane', 'agent', 'model', 'holder', 'message']),
      usage: row.agent === null ? null : usageIn(row),
    }));
  }

  /** A sum that lacks one agent's part would pass for the whole, so it is unknown too. */
  private async usage(cardId: string): Promise<Usage> {
    const [sum] = await this.db.$queryRaw<Usage[]>`
      SELECT coalesce(sum(seconds), 0) AS seconds, sum(tokens) AS tokens,
        CASE WHEN bool_or(usd IS NULL AND tokens > 0) THEN NULL ELSE sum(usd) END AS usd
      FROM "Run" WHERE "cardId" = ${cardId}`;
    return usageIn(sum ?? NO_USAGE);
  }
}
