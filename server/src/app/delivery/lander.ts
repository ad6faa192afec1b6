import { Injectable } from '@nestjs/common';
import { pick } from 'es-toolkit';
import { limitOf } from '../../infra/forges/forge.js';
import { Nodes } from '../../infra/team/nodes.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Command } from '../../protocol/commands/command.js';
import { holdDelivery } from '../../protocol/commands/delivery.command.js';
import {
  abandonPush,
  checksToLand,
  confirmLanding,
  conflictWith,
  judgeCombination,
  landingMessage,
  landingNeedsCi,
  sendBackToMend,
  waitForBase,
  type Miss,
} from '../../protocol/commands/landing.command.js';
import { refuseFailedCi } from '../../protocol/commands/news.command.js';
import { CI_PATIENCE_MS } from '../../protocol/commands/wake.command.js';
import type { Combination, Order } from '../../protocol/delivery.js';
import { turnToLand } from '../../protocol/graph/span.js';
import { Refusal } from '../../protocol/refusal.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import { list, messageOf, short } from '../../protocol/text.js';
import { noChecks, Policies } from '../boards/policies.js';
import type { Policy } from '../boards/policy.js';
import { CardDoor } from '../cards/card.door.js';
import { FactGatherer } from '../cards/fact.gatherer.js';
import { Parts } from '../cards/parts.js';
import { CombinationChecker } from './combination.checker.js';
import { EarlierLanding } from './earlier-landing.js';
import type { Joined, Outlet, Parcel } from './outlet.js';

/** One try at landing one card. */
export interface Attempt extends Parcel {
  order: Order;
  outlet: Outlet;
  /** Aborts when the card no longer wants to land. */
  signal: AbortSignal;
}

/** Joins a card with the present base, checks the result, and moves the base to it. The door decides each step. */
@Injectable()
export class Lander {
  constructor(
    private readonly door: CardDoor,
    private readonly policies: Policies,
    private readonly gatherer: FactGatherer,
    private readonly checker: CombinationChecker,
    private readonly earlier: EarlierLanding,
    private readonly parts: Parts,
    private readonly nodes: Nodes,
  ) {}

  async land(attempt: Attempt): Promise<void> {
    const { board, card, order, outlet } = attempt;
    await board.repository.vault.bring(card.id);
    if (card.delivery?.push) return this.settle(attempt, card.delivery.push, {});
    if (await this.yieldsToParts(attempt)) return;

    const base = await board.repository.mirror.freshBase();
    const [arrival, earlier, joined, policy] = await Promise.all([
      outlet.arrivalOf(attempt, base).then((own) => own ?? mergedByHand(attempt, base)),
      this.earlier.on(attempt, base, order.id),
      join(attempt, base),
      this.policies.at(board, base),
    ]);
    if (arrival) return this.tell(attempt, confirmLanding(order.id, arrival));
    if (earlier) return this.tell(attempt, earlier);
    if (typeof joined === 'string') return this.tell(attempt, sendBackToMend(order.id, joined));

    const objection =
      (await this.objectionOfPolicy(attempt, policy, base)) ?? (await objectionOfOutlet(attempt, joined));
    if (objection) return this.tell(attempt, objection);
    if (card.delivery?.wait) await this.tell(attempt, holdDelivery(order.id, null));
    await this.checkAndPush(attempt, joined, policy);
  }

  private async yieldsToParts(attempt: Attempt): Promise<boolean> {
    const obstacle = turnToLand(attempt.card, await this.parts.of(attempt.card), attempt.board);
    if (obstacle) await this.tell(attempt, holdDelivery(attempt.order.id, obstacle));
    return obstacle !== undefined;
  }

  private async objectionOfPolicy(attempt: Attempt, policy: Policy | Refusal, base: string) {
    const { board, card, commit, order, outlet } = attempt;
    const [kinds, needsCi] = [checksToLand(card, board), landingNeedsCi(card, board)];
    const hold = (why: string) => holdDelivery(order.id, waitForBase(base, why));
    if (policy instanceof Refusal) return kinds.length > 0 || needsCi ? hold(policy.message) : undefined;
    if (policy.lacksChecks && kinds.includes('fitness')) return hold(noChecks(board, policy.lacksChecks));

    const ci = needsCi ? await this.gatherer.ci(card, commit, policy) : undefined;
    if (ci?.state === 'failed') return refuseFailedCi(order.id, commit, ci);
    if (ci?.state !== 'awaited') return undefined;
    if (card.delivery?.wait?.on !== 'ci') await outlet.showToCi(attempt);
    const message = `CI has not reported ${ci.awaited.length > 0 ? list(ci.awaited) : 'anything'} for ${short(commit)}.`;
    return holdDelivery(order.id, { on: 'ci', message, needsPerson: Date.now() - order.at >= CI_PATIENCE_MS });
  }

  private async checkAndPush(attempt: Attempt, joined: Joined, policy: Policy | Refusal): Promise<void> {
    const { board, card, order, outlet, signal } = attempt;
    const parents = deliveryOf(board).method === 'merge' ? [joined.onto, attempt.commit] : [joined.onto];
    const commit = await board.repository.mirror.merges.commit(joined.tree, parents, landingMessage(card));
    const combination = { commit, ...pick(joined, ['tree', 'onto']), by: deliveryOf(board).by };
    const found =
      policy instanceof Refusal
        ? { results: [], passed: [] }
        : await this.checker.check(attempt, order.id, policy, { commit, ...joined });
    // Another part may have been sent back while the checks ran.
    if (!found || signal.aborted || (await this.yieldsToParts(attempt))) return;

    await this.nodes.confirmLead();
    const judged = await this.door.submit(
      SYSTEM,
      card.id,
      judgeCombination(order.id, board.base, combination, found.results, found.passed),
    );
    if (judged instanceof Refusal || judged.card.delivery?.push?.commit !== commit) return;
    const miss = await outlet.land(attempt, { commit, ...joined }).then((obstacle) => ({ obstacle }), missOf);
    await this.settle(attempt, combination, miss);
  }

  /** Only the base says whether a push arrived. One that seemed to fail may have, and so may one that a crash cut off. */
  private async settle(attempt: Attempt, push: Combination, miss: Omit<Miss, 'baseHasMoved'>): Promise<void> {
    const { board, order, outlet } = attempt;
    const base = await board.repository.mirror.freshBase();
    const arrival = await outlet.arrivalOf(attempt, base);
    const baseHasMoved = base !== push.onto;
    await this.tell(
      attempt,
      arrival ? confirmLanding(order.id, arrival) : abandonPush(order.id, { ...miss, baseHasMoved }),
    );
  }

  private async tell({ card }: Attempt, command: Command<undefined>): Promise<void> {
    await this.nodes.confirmLead();
    await this.door.submit(SYSTEM, card.id, command);
  }
}

/** The card's change together with the base, or why it must be mended first. */
async function join({ board, card, commit }: Attempt, onto: string): Promise<Joined | string> {
  const { merges, snapshots } = board.repository.mirror;
  const builtOn = card.delivery?.mergeBase ?? card.floor;
  // Otherwise the commits that were taken out of the base would come back with the card, unreviewed.
  if (builtOn && !(await merges.holds(onto, builtOn))) {
    return `${board.base} was rewritten, and no longer holds ${short(builtOn)}, on which the change was built. Rebase the card's own commits onto it.`;
  }
  const { tree, isClean, conflicts } = await merges.join(onto, commit);
  return isClean ? { tree, onto, files: await snapshots.changes(onto, tree) } : conflictWith(board.base, conflicts);
}

async function mergedByHand({ board, card, commit }: Attempt, base: string) {
  const { merges } = board.repository.mirror;
  if (!(await merges.holds(base, commit))) return null;
  const onto = card.delivery?.mergeBase ?? card.floor ?? base;
  return { ...(await merges.mergeOf(commit, base)), onto, method: 'hand', unproven: null } as const;
}

/** A rate limit uses up no try. */
function missOf(error: unknown): Omit<Miss, 'baseHasMoved'> {
  const [message, until] = [messageOf(error), limitOf(error)];
  return until
    ? { obstacle: { on: 'retry', message, needsPerson: false, until } }
    : { failure: `The push failed: ${message}` };
}

async function objectionOfOutlet(attempt: Attempt, joined: Joined) {
  const obstacle = await attempt.outlet.obstacleTo(attempt, joined);
  return obstacle && holdDelivery(attempt.order.id, obstacle);
}
