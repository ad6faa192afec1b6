import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ForgeError, type PullRequest } from '../../infra/forges/forge.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { SYSTEM } from '../../protocol/actor.js';
import { isShelved, type Card } from '../../protocol/card.js';
import { hearNews, noteChecks } from '../../protocol/commands/news.command.js';
import { makeRoomForPush } from '../../protocol/commands/rework.js';
import { hasLanded, whyFinal, type PullRequestLink } from '../../protocol/delivery.js';
import { judgeChecks } from '../../protocol/forge-checks.js';
import type { News, Push } from '../../protocol/news.js';
import { Refusal } from '../../protocol/refusal.js';
import { repositoryKeyOf } from '../../protocol/repository.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';
import { Workplaces } from '../cards/workplaces.js';
import { Connections, type Connection } from './connections.js';
import { RequestBranch } from './news.branch.js';
import { ForgeChecks } from './news.checks.js';
import { ForgeRemarks } from './news.remarks.js';

/** What a poll knows already, and so need not ask for. */
export interface Known {
  request?: PullRequest;
  /** Nothing has been written on the request since its remarks were last read. */
  isQuiet?: boolean;
}

interface Subject {
  connection: Connection;
  board: Board;
  card: Card;
  link: PullRequestLink;
}

/** Reads a card's pull request from the forge, and tells the card. */
@Injectable()
export class ForgeNews {
  /** A reading that began earlier must not be told later. */
  private readonly turns = new KeyedMutex();
  private readonly updates = new LRUCache<string, string>({ max: 20_000 });
  private readonly takeInOnWorker;

  constructor(
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly door: CardDoor,
    private readonly workplaces: Workplaces,
    private readonly connections: Connections,
    private readonly branch: RequestBranch,
    private readonly checks: ForgeChecks,
    private readonly remarks: ForgeRemarks,
    workers: CardWorkers,
  ) {
    this.takeInOnWorker = workers.define('push.takeIn', (cardId, news: News, push: Push) =>
      this.takeInHere(cardId, news, push),
    );
  }

  /** Throws if the forge cannot be read. */
  refresh(cardId: string, known: Known = {}): Promise<void> {
    return this.turns.run(cardId, async () => {
      const card = await this.cards.get(cardId);
      const [board, connection] = await Promise.all([this.boards.of(card), this.connections.of(repositoryKeyOf(card))]);
      const link = card.pullRequest;
      if (!connection || !link || link.state === 'merged') return;
      await board.repository.vault.bring(cardId);
      const news = await this.read({ connection, board, card, link }, known);
      if (news.push && news.push.kind !== 'own') await this.takeIn(cardId, news, news.push);
      else await this.door.submit(SYSTEM, cardId, hearNews(news));
    });
  }

  /** When the card's request last changed, as far as has been read since the server started. */
  updatedAt(cardId: string): string | undefined {
    return this.updates.get(cardId);
  }

  private async read(subject: Subject, known: Known): Promise<News> {
    const { connection, board, card, link } = subject;
    const { number } = link;
    // A poll's list may be older than a webhook that was heard meanwhile, so it is believed only where it agrees.
    const isAsKnown = link.state === 'open' && known.request?.number === number;
    const request = (isAsKnown && known.request) || (await requestOf(subject));
    if (!request) return { number, state: 'closed', head: link.head, otherTarget: null, findings: [] };

    this.updates.set(card.id, request.updatedAt);
    const otherTarget = request.base === board.base ? null : request.base;
    const plain = { number, state: request.state, head: request.head, otherTarget, findings: [] };
    if (request.state === 'merged' && otherTarget === null && !hasLanded(card))
      return { ...plain, merge: await this.branch.mergeOf(board, card, request) };
    if (request.state !== 'open' || whyFinal(card) || isShelved(card)) return plain;

    const { head, push }: Pick<News, 'head' | 'push'> =
      request.head === link.head ? link : await this.branch.look(board, card, link.head);
    const [failure, findings] = await Promise.all([
      this.failureOn(subject, head),
      known.isQuiet ? [] : this.remarks.findings(connection, board, card, number, head),
    ]);
    return { ...plain, head, push, failure, findings };
  }

  private async failureOn({ connection, card }: Subject, head: string): Promise<News['failure']> {
    const { checks, haveChanged } = await this.checks.read(connection, head);
    const verdict = judgeChecks(checks);
    if (haveChanged) await this.door.submit(SYSTEM, card.id, noteChecks(head, verdict?.state === 'passed'));
    return verdict?.state === 'failed' ? verdict : undefined;
  }

  /** The card's link moves last. So after a crash at any step, the next reading finds the push again. */
  private async takeIn(cardId: string, news: News, push: Push): Promise<void> {
    const room = await this.door.submit(SYSTEM, cardId, makeRoomForPush(push.from));
    if (!(room instanceof Refusal) && room.answer) await this.takeInOnWorker(cardId, news, push);
  }

  private async takeInHere(cardId: string, news: News, push: Push): Promise<void> {
    await this.workplaces.occupy(cardId, async () => {
      const trouble = await this.branch.takeIn(cardId, news.head, push);
      await this.door.submit(SYSTEM, cardId, hearNews({ ...news, push: { ...push, trouble } }));
    });
  }
}

/** Null if it was deleted, or if the board is now connected to a repository where that number is another's. */
async function requestOf({ connection: { forge }, board, card, link }: Subject): Promise<PullRequest | null> {
  try {
    const request = await forge.pullRequest(link.number);
    return request.url === link.url || request.branch === board.repository.work.branchOf(card.id) ? request : null;
  } catch (error) {
    if (!(error instanceof ForgeError) || error.status !== 404) throw error;
    // A credential that has lost the whole repository gets the same answer.
    await forge.repository();
    return null;
  }
}
