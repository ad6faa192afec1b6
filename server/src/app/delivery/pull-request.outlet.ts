import { Injectable } from '@nestjs/common';
import { omit } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { Database } from '../../infra/database/database.js';
import type { Forge } from '../../infra/forges/forge.js';
import type { Obstacle } from '../../protocol/commands/delivery.command.js';
import { landingMessage } from '../../protocol/commands/landing.command.js';
import { CI_PATIENCE_MS } from '../../protocol/commands/wake.command.js';
import type { Card } from '../../protocol/card.js';
import { GATES_STATUS, isPublished, type Combination } from '../../protocol/delivery.js';
import type { KeptCheck } from '../../protocol/forge-checks.js';
import { plainLine } from '../../protocol/forge-text.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import { clip, digest, list, short } from '../../protocol/text.js';
import { waiverOf } from '../../protocol/waiver.js';
import { CardStore } from '../cards/card.store.js';
import { Connections } from '../forge/connections.js';
import { RequestBranch } from '../forge/news.branch.js';
import { ForgeChecks } from '../forge/news.checks.js';
import { ForgeNews } from '../forge/news.js';
import { Publisher } from '../forge/publisher.js';
import type { Outlet, Parcel } from './outlet.js';

const SUBJECT_LENGTH = 200;
const WAITING_CARDS = 10_000;

/** A forge that is still weighing a request refuses too, and has no news when it is done. So it is asked twice. */
const SECOND_TRY_MS = 30_000;

/** Lands by asking the forge to merge the card's pull request, which the publisher has opened by then. */
@Injectable()
export class PullRequestOutlet implements Outlet {
  /** What had been heard when each waiting card was last looked at. After a restart, each gets one look more. */
  private readonly lookedAt = new LRUCache<string, string>({ max: WAITING_CARDS });
  private readonly secondTryAt = new LRUCache<string, number>({ max: WAITING_CARDS });

  constructor(
    private readonly db: Database,
    private readonly cards: CardStore,
    private readonly connections: Connections,
    private readonly publisher: Publisher,
    private readonly branch: RequestBranch,
    private readonly checks: ForgeChecks,
    private readonly news: ForgeNews,
  ) {}

  /** It calls no forge, so a card may wait for days at the cost of the poll alone. */
  async hasNews(parcel: Parcel): Promise<boolean> {
    const { id } = parcel.card;
    if ((this.secondTryAt.get(id) ?? Infinity) <= Date.now()) return this.secondTryAt.delete(id);
    return this.lookedAt.get(id) !== (await this.heardOf(parcel));
  }

  /** CI sees the request's branch. */
  async showToCi(): Promise<void> {}

  async obstacleTo({ board, card, commit }: Parcel): Promise<Obstacle | null> {
    if (!(await this.connections.of(board.key))) return forPerson(this.publisher.whyUnconnected(board));
    if (!isPublished(card)) return { on: 'forge', message: 'The pull request is not open yet.', needsPerson: false };
    return waitForChecks(card, (await this.checks.kept(board.key, commit)).checks);
  }

  /** The combination's checks may have taken long, so all is read again, and the base last. */
  async land(parcel: Parcel, { onto }: Combination): Promise<Obstacle | null> {
    const { board, card, commit } = parcel;
    const [forge, number] = [await this.forgeOf(parcel), card.pullRequest?.number ?? 0];
    const [request, checks] = await Promise.all([forge.pullRequest(number), forge.checks(commit)]);
    // The next try begins by hearing the news, which then decides.
    const changed = `pull request #${number} changed while the checks ran.`;
    if (request.state !== 'open' || request.head !== commit) throw new Error(changed);
    if (request.base !== board.base) {
      const message = `Pull request #${number} is against ${clip(request.base, 100)}. Point it back at ${board.base}.`;
      return { on: 'forge', message, needsPerson: true };
    }
    const unfinished = waitForChecks(card, checks);
    if (unfinished || (await board.repository.mirror.freshBase()) !== onto) return unfinished;

    const message = landingMessage({ ...card, title: plainLine(card.title, SUBJECT_LENGTH) });
    const answer = await forge.merge(number, { head: commit, method: deliveryOf(board).method, message });
    if (answer.outcome === 'merged') return null;
    if (answer.outcome === 'head_moved') throw new Error(changed);
    const why = `The forge will not merge #${number}: ${clip(answer.why, 1000)}`;
    if (!card.delivery?.wait?.message.startsWith(why)) this.secondTryAt.set(card.id, Date.now() + SECOND_TRY_MS);
    return {
      on: 'forge',
      message: `${why}\nSluice asks again when the request changes, or when the card is retried.`,
      needsPerson: true,
    };
  }

  /** A merge while no push is under way is somebody else's, which the news records. That ends the order. */
  async arrivalOf(parcel: Parcel, base: string) {
    const { board, card, commit } = parcel;
    const { delivery, pullRequest } = await this.cards.get(card.id);
    if (!delivery?.push) {
      await this.news.refresh(card.id);
      this.lookedAt.set(card.id, await this.heardOf(parcel));
      return null;
    }
    if (!pullRequest || base === delivery.push.onto) return null;
    const request = await (await this.forgeOf(parcel)).pullRequest(pullRequest.number);
    if (!request.merge || request.base !== board.base) return null;

    const merge = omit(await this.branch.mergeOf(board, card, request), ['by']);
    // The repository's own settings may have overruled the board's method.
    const method = (await board.repository.mirror.merges.holds(merge.commit, commit)) ? 'merge' : 'squash';
    if (merge.tree === delivery.push.tree) return { ...merge, method, unproven: null } as const;
    const otherHead = request.head !== commit && `${short(request.head)} was merged, and not ${short(commit)}.`;
    return { ...merge, method, unproven: otherHead || whyOtherFiles(board.base, delivery.push, merge) } as const;
  }

  private async heardOf({ board, card, commit }: Parcel): Promise<string> {
    const heard = await Promise.all([
      this.checks.kept(board.key, commit).then(({ changedAt }) => changedAt),
      this.db.ciReport.count({ where: { boardKey: board.key, commit } }),
      board.repository.mirror.lastBase(),
    ]);
    const own = [card.delivery?.order?.id, card.waivers, deliveryOf(board), isOverdue(card)];
    return digest(JSON.stringify([heard, own, this.news.updatedAt(card.id)]));
  }

  private async forgeOf({ board }: Parcel): Promise<Forge> {
    const connection = await this.connections.of(board.key);
    if (!connection) throw new Error(this.publisher.whyUnconnected(board));
    return connection.forge;
  }
}

const forPerson = (message: string): Obstacle => ({ on: 'person', message, needsPerson: true });

const isOverdue = ({ delivery }: Card) => Date.now() - (delivery?.order?.at ?? 0) >= CI_PATIENCE_MS;

/** A failure sends the card back once, as news. Seen here, it only keeps the card from landing. */
function waitForChecks(card: Card, checks: Pick<KeptCheck, 'name' | 'state'>[]): Obstacle | null {
  const open = checks.filter(({ name, state }) => name !== GATES_STATUS && state !== 'passed');
  if (open.length === 0 || waiverOf(card, 'ci')) return null;
  const names = list(open.map(({ name, state }) => `${clip(name, 100)} (${state})`));
  const isStuck = open.some(({ state }) => state !== 'pending');
  const message = `Waiting for the forge's checks: ${names}.${isStuck ? ' Run them again, or have an admin waive ci.' : ''}`;
  return { on: 'ci', message, needsPerson: isStuck || isOverdue(card) };
}

const whyOtherFiles = (base: string, checked: Combination, landed: Combination) =>
  landed.onto === checked.onto
    ? "The forge's merge holds other files than those that were checked."
    : `${base} moved from ${short(checked.onto)} to ${short(landed.onto)} as the forge merged, so these files were never checked together.`;
