import { Injectable } from '@nestjs/common';
import { omit } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { Database } from '../../infra/database/database.js';
import { Nodes } from '../../infra/team/nodes.js';
import type { Obstacle } from '../../protocol/commands/delivery.command.js';
import { landingMessage } from '../../protocol/commands/landing.command.js';
import { isPublished, type Combination } from '../../protocol/delivery.js';
import { plainLine } from '../../protocol/forge-text.js';
import { isOverdue, waitAfterRefusal, waitForChecks, waitForFirstCheck } from '../../protocol/merge-waits.js';
import { deliveryOf } from '../../protocol/settings/delivery.js';
import { clip, digest, short } from '../../protocol/text.js';
import { CardStore } from '../cards/card.store.js';
import { hasCi } from '../cards/forge-facts.js';
import { Connections, type Connection } from '../forge/connections.js';
import { RequestBranch } from '../forge/news.branch.js';
import { ForgeChecks } from '../forge/news.checks.js';
import { ForgeRemarks } from '../forge/news.remarks.js';
import { ForgeNews } from '../forge/news.js';
import { Publisher } from '../forge/publisher.js';
import type { Outlet, Parcel } from './outlet.js';

const SUBJECT_LENGTH = 200;
const WAITING_CARDS = 10_000;

/** Lands by asking the forge to merge the card's pull request, which the publisher has opened by then. */
@Injectable()
export class PullRequestOutlet implements Outlet {
  /** What had been heard when each waiting card was last looked at. After a restart, each gets one look more. */
  private readonly lookedAt = new LRUCache<string, string>({ max: WAITING_CARDS });

  constructor(
    private readonly db: Database,
    private readonly cards: CardStore,
    private readonly connections: Connections,
    private readonly publisher: Publisher,
    private readonly branch: RequestBranch,
    private readonly checks: ForgeChecks,
    private readonly remarks: ForgeRemarks,
    private readonly news: ForgeNews,
    private readonly nodes: Nodes,
  ) {}

  /** It calls no forge, so a card may wait for days at the cost of the poll alone. */
  async hasNews(parcel: Parcel): Promise<boolean> {
    const { id, delivery } = parcel.card;
    if ((delivery?.wait?.until ?? Infinity) <= Date.now()) return true;
    return this.lookedAt.get(id) !== (await this.heardOf(parcel));
  }

  /** CI sees the request's branch. */
  async showToCi(): Promise<void> {}

  async obstacleTo(parcel: Parcel): Promise<Obstacle | null> {
    const { board, card, commit } = parcel;
    if (!(await this.connections.of(board.repositoryKey))) return forPerson(this.publisher.whyUnconnected(board));
    if (!isPublished(card)) return { on: 'forge', message: 'The pull request is not open yet.', needsPerson: false };
    const { checks } = await this.checks.kept(board.repositoryKey, commit);
    if (checks.length > 0) return waitForChecks(card, checks, Date.now());
    return (await hasCi(this.db, board, commit)) ? waitForFirstCheck(card, Date.now()) : null;
  }

  /** The combination's checks may have taken long, so all is read again, and the base last. */
  async land(parcel: Parcel, { onto }: Combination): Promise<Obstacle | null> {
    const { board, card, commit } = parcel;
    const [connection, number] = [await this.connectionOf(parcel), card.pullRequest?.number ?? 0];
    const { forge } = connection;
    const [request, checks, findings] = await Promise.all([
      forge.pullRequest(number),
      forge.checks(commit),
      this.remarks.findings(connection, board, card, number, commit),
    ]);
    // The next try begins by hearing the news, which then decides.
    const changed = `pull request #${number} changed while the checks ran.`;
    if (request.state !== 'open' || request.head !== commit || findings.length > 0) throw new Error(changed);
    if (request.base !== board.base) {
      const message = `Pull request #${number} is against ${clip(request.base, 100)}. Point it back at ${board.base}.`;
      return { on: 'forge', message, needsPerson: true };
    }
    const unfinished = waitForChecks(card, checks, Date.now());
    if (unfinished || (await board.repository.mirror.freshBase()) !== onto) return unfinished;

    const message = landingMessage({ ...card, title: plainLine(card.title, SUBJECT_LENGTH) });
    await this.nodes.confirmLead();
    const answer = await forge.merge(number, { head: commit, method: deliveryOf(board).method, message });
    if (answer.outcome === 'merged') return null;
    if (answer.outcome === 'head_moved') throw new Error(changed);
    return waitAfterRefusal(card, answer.why, Date.now());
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
    const request = await (await this.connectionOf(parcel)).forge.pullRequest(pullRequest.number);
    if (!request.merge || request.base !== board.base) return null;

    const merge = omit(await this.branch.mergeOf(board, card, request), ['by', 'isAltered']);
    // The repository's own settings may have overruled the board's method.
    const method = (await board.repository.mirror.merges.holds(merge.commit, commit)) ? 'merge' : 'squash';
    if (merge.tree === delivery.push.tree) return { ...merge, method, unproven: null } as const;
    const otherHead = request.head !== commit && `${short(request.head)} was merged, and not ${short(commit)}.`;
    return { ...merge, method, unproven: otherHead || whyOtherFiles(board.base, delivery.push, merge) } as const;
  }

  private async heardOf({ board, card, commit }: Parcel): Promise<string> {
    const heard = await Promise.all([
      this.checks.kept(board.repositoryKey, commit).then(({ changedAt }) => changedAt),
      this.db.ciReport.count({ where: { repositoryKey: board.repositoryKey, commit } }),
      board.repository.mirror.lastBase(),
    ]);
    const own = [card.delivery?.order?.id, card.waivers, deliveryOf(board), isOverdue(card, Date.now())];
    return digest(JSON.stringify([heard, own, this.news.updatedAt(card.id)]));
  }

  private async connectionOf({ board }: Parcel): Promise<Connection> {
    const connection = await this.connections.of(board.repositoryKey);
    if (!connection) throw new Error(this.publisher.whyUnconnected(board));
    return connection;
  }
}

const forPerson = (message: string): Obstacle => ({ on: 'person', message, needsPerson: true });

const whyOtherFiles = (base: string, checked: Combination, landed: Combination) =>
  landed.onto === checked.onto
    ? "The forge's merge holds other files than those that were checked."
    : `${base} moved from ${short(checked.onto)} to ${short(landed.onto)} as the forge merged, so these files were never checked together.`;
