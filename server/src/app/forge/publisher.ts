import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { ForgeError, limitOf, type Forge } from '../../infra/forges/forge.js';
import { pushCardBranch } from '../../infra/git/card-branch.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { Unreachable } from '../../infra/team/calls.js';
import { Nodes } from '../../infra/team/nodes.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import type { Command } from '../../protocol/commands/command.js';
import { reportEarlyFault } from '../../protocol/commands/early-publish.command.js';
import {
  recordPublication,
  recordStatus,
  reportFault,
  reportTrouble,
  tendOrder,
  type Fault,
} from '../../protocol/commands/publish.command.js';
import { GATES_STATUS, type GatesStatus } from '../../protocol/delivery.js';
import { choreOf, moveToPublish, publishingDue, type Chore } from '../../protocol/publishing.js';
import { describedAs } from '../../protocol/request-text.js';
import { messageOf, short } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { Connections, KEY_IS_LOST } from './connections.js';
import { ForgeNews } from './news.js';
import { RequestWriter } from './publish.writer.js';

/** How a forge says that it has no such commit. */
const NO_SUCH_COMMIT = [404, 422];

/** A worker that is out of reach is waited for as a rate limit is, and uses up no try. */
const WORKER_PAUSE_MS = 15_000;

/** Brings a card's branch, pull request and commit status in line with the card. Any step may be taken twice. */
@Injectable()
export class Publisher {
  private readonly mutex = new KeyedMutex();

  constructor(
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly door: CardDoor,
    private readonly connections: Connections,
    private readonly news: ForgeNews,
    private readonly writer: RequestWriter,
    private readonly nodes: Nodes,
    private readonly shutdown: Shutdown,
  ) {}

  work(cardId: string): Promise<void> {
    return this.mutex.run(cardId, async () => {
      // Each chore changes the card, if only to say that it failed. A later change has a job of its own.
      for (let seen = 0; this.nodes.leads && !this.shutdown.signal.aborted;) {
        const card = await this.cards.get(cardId);
        const [board, now] = [await this.boards.of(card), Date.now()];
        const chore = choreOf(card, board, now);
        if (!chore || card.version === seen || (publishingDue(card, board, now) ?? Infinity) > now) return;
        if (board.paused && chore.do !== 'status') return;
        seen = card.version;
        await this.attend(board, card, chore);
      }
    });
  }

  /** Why the board's forge cannot be called. */
  whyUnconnected({ key, repositoryKey }: Board): string {
    if (this.connections.labelOf(repositoryKey)) return `${KEY_IS_LOST} Then retry the card.`;
    if (repositoryKey !== key) {
      return (
        `${repositoryKey} delivers by pull request, and is connected to no forge. An admin can connect one, with ` +
        `\`sluice forge connect ${repositoryKey}\`, or run \`sluice repo set ${repositoryKey} --deliver-by push\`. Then retry the card.`
      );
    }
    return `${key} delivers by pull request, and is connected to no forge. Once an admin has connected one in its settings, retry the card.`;
  }

  private async attend(board: Board, card: Card, chore: Chore): Promise<void> {
    if (chore.do === 'await_summary' || chore.do === 'finish' || chore.do === 'cancel')
      return this.tell(card, tendOrder);
    const fault = await this.callForge(board, card, chore).catch((error: unknown) => {
      const what = chore.do === 'status' ? `Setting the status ${GATES_STATUS}` : 'Publishing';
      const limitedUntil = error instanceof Unreachable ? Date.now() + WORKER_PAUSE_MS : limitOf(error);
      return { cause: `${what} failed: ${messageOf(error)}`, limitedUntil };
    });
    if (!fault) return;
    const move = moveToPublish(card);
    if (move) return this.tell(card, reportEarlyFault(move.id, fault));
    const order = card.delivery?.order;
    const about = chore.do === 'status' ? 'status' : 'description';
    await this.tell(card, order ? reportFault(order.id, fault) : reportTrouble(about, fault));
  }

  private async callForge(board: Board, card: Card, chore: Chore): Promise<Fault | undefined> {
    const connection = await this.connections.of(board.repositoryKey);
    if (!connection) return { cause: this.whyUnconnected(board), needsPerson: true };
    if (chore.do !== 'status') return this.publish(board, card, connection.forge);
    await this.show(card, chore.status, connection.forge);
    return undefined;
  }

  private async publish(board: Board, card: Card, forge: Forge): Promise<Fault | undefined> {
    const move = moveToPublish(card);
    const { commit = move?.commit ?? '', order = move } = card.delivery ?? {};
    const { vault, work } = board.repository;
    const branch = work.branchOf(card.id);
    if (card.pullRequest) {
      // A request that was closed, reopened or merged unheard would otherwise be opened anew.
      await this.news.refresh(card.id);
      if ((await this.cards.get(card.id)).version !== card.version) return undefined;
    }
    await vault.bring(card.id);
    const text = await this.writer.textOf(board, card, commit);
    await this.nodes.confirmLead();
    const foreign = order && (await pushCardBranch(board.repository, card.id, commit));
    if (foreign) return { cause: inTheWay(card, branch, foreign), needsPerson: true };

    // Its API may show the old head for a while, so only git is believed.
    const { number, url } = await forge.publish({ branch, base: board.base, ...text });
    await this.tell(card, recordPublication({ number, url, commit, described: describedAs(card) }));
    return undefined;
  }

  private async show(card: Card, { commit, state }: GatesStatus, forge: Forge): Promise<void> {
    if (card.pullRequest?.status?.state !== 'unknown' || card.pullRequest.status.commit !== commit) {
      await this.tell(card, recordStatus({ commit, state: 'unknown' }));
    }
    const waived = card.waivers.length > 0 ? ', or waived' : '';
    const summary =
      state === 'passed' ? `Every gate of ${card.id} is met${waived}` : `${card.id} is not proven on this commit`;
    const status = { name: GATES_STATUS, summary, url: this.writer.urlOf(card) ?? undefined };
    await this.nodes.confirmLead();
    await forge
      .setStatus(commit, { ...status, state: state === 'passed' ? state : 'pending' })
      .catch((error: unknown) => {
        const mayBeGone =
          state !== 'passed' && (card.pullRequest?.state === 'closed' || card.pullRequest?.head !== commit);
        if (!(mayBeGone && error instanceof ForgeError && NO_SUCH_COMMIT.includes(error.status ?? 0))) throw error;
      });
    await this.tell(card, recordStatus({ commit, state }));
  }

  private async tell({ id }: Card, command: Command<undefined>): Promise<void> {
    await this.nodes.confirmLead();
    await this.door.submit(SYSTEM, id, command);
  }
}

const inTheWay = ({ pullRequest }: Card, branch: string, tip: string) =>
  pullRequest
    ? `Someone else has pushed ${short(tip)} to ${branch}, and the proven commit lacks it. Sluice overwrites nobody's ` +
      'commits. Send the card back to take it in, or take it off that branch and retry the card.'
    : `The forge already has a branch ${branch}, at ${short(tip)}, which is not this card's. Rename or delete it, and ` +
      'then retry the card.';
