import { Injectable } from '@nestjs/common';
import { compact, difference, intersection, partition, sortBy, uniq } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { Database } from '../../infra/database/database.js';
import { ForgeError, type Hint, type PullRequest } from '../../infra/forges/forge.js';
import type { Card } from '../../protocol/card.js';
import { awaitsChecks, stanceOf } from '../../protocol/news.js';
import { deliveriesIn, partsOf, repositoryKeyOf, type RepositoryKey } from '../../protocol/repository.js';
import { messageOf } from '../../protocol/text.js';
import { CardStore, progressOf } from '../cards/card.store.js';
import type { Connection } from './connections.js';
import { IssueImporter } from './importer.js';
import { ForgeChecks } from './news.checks.js';
import { ForgeNews } from './news.js';

/** How many unchanged requests have their checks read in one poll. They take turns, and those that hold up a landing go first. */
const CHECKED_A_POLL = 5;

/** Checks that have all passed are read for this much longer, since a slow job may not have shown up yet. */
const LATE_CHECK_MS = 15 * 60_000;

/** Forges keep time in seconds, so a request may change again within the second that it shows. */
const SAME_SECOND_MS = 2000;

/** A card of the board may have changed what a reading would do to it. */
export type Lead = Hint | { about: 'card'; cardId: string };

type Step = [subject: string, take: () => Promise<unknown>];

/** One look at a repository's forge: at everything, or at what some hints name. */
@Injectable()
export class PollRound {
  /** How each card and its request stood when they were last read, and when that was. */
  private readonly seen = new LRUCache<string, { state: string | null; at: number }>({ max: 20_000 });

  constructor(
    private readonly db: Database,
    private readonly cards: CardStore,
    private readonly news: ForgeNews,
    private readonly checks: ForgeChecks,
    private readonly importer: IssueImporter,
  ) {}

  /** One list tells which requests have changed, and only those are read in full. */
  async everything(connection: Connection, signal: AbortSignal): Promise<void> {
    const { repositoryKey, forge } = connection;
    const open = new Map((await forge.openPullRequests()).map((request) => [request.number, request]));
    const named = compact([...open.values()].map(({ branch }) => cardIdOf(repositoryKey, branch)));
    const cards = await this.among(repositoryKey, [...(await this.linked(repositoryKey)), ...named]);
    const pairs = cards.flatMap((card) => {
      const request = open.get(card.pullRequest?.number ?? 0);
      return request || card.pullRequest?.state === 'open' ? [{ card, request }] : [];
    });
    const [quiet, changed] = partition(pairs, (pair) => this.seen.get(pair.card.id)?.state === stateOf(pair));
    const read = (pair: Pair, isQuiet: boolean): Step => [pair.card.id, () => this.read(pair, isQuiet)];

    await takeAll(signal, [
      ...changed.map((pair) => read(pair, false)),
      ...(await this.dueForChecks(quiet)).map((pair) => read(pair, true)),
      ...(await this.awaitedCommits(repositoryKey)).map((commit) => this.checksOf(connection, commit)),
      ['Issues', () => this.importer.poll(connection)],
    ]);
  }

  /** However many hints name a card, it is read once. */
  async follow(connection: Connection, leads: Lead[], signal: AbortSignal): Promise<void> {
    const { repositoryKey } = connection;
    const commits = leads.flatMap((lead) => (lead.about === 'commit' ? lead.commit : []));
    const issues = leads.flatMap((lead) => (lead.about === 'issue' ? lead.number : []));
    const linked = commits.length > 0 ? await this.cards.getMany(await this.linked(repositoryKey)) : [];
    const atCommits = linked.filter((card) => commits.includes(headOf(card)));
    const named: (string | undefined)[] = [];
    for (const lead of leads) named.push(await this.cardIdFor(connection, lead));
    const cards = await this.among(repositoryKey, [...compact(named), ...atCommits.map(({ id }) => id)]);
    const ofMoves = await this.ofMovesAmong(repositoryKey, difference(commits, cards.map(headOf)));

    await takeAll(signal, [
      ...cards.map((card): Step => [card.id, () => this.read({ card }, false)]),
      ...ofMoves.map((commit) => this.checksOf(connection, commit)),
      ...issues.map((number): Step => [`Issue #${number}`, () => this.importer.consider(connection, number)]),
    ]);
  }

  /** A branch may bear the name of a card that works in another repository, whose request is not this one's to tell of. */
  private async among(key: RepositoryKey, cardIds: string[]): Promise<Card[]> {
    return (await this.cards.getMany(uniq(cardIds))).filter((card) => repositoryKeyOf(card) === key);
  }

  private async read(pair: Pair, isQuiet: boolean): Promise<void> {
    const { card, request } = pair;
    this.seen.delete(card.id);
    const isSettled = request && Math.abs(Date.now() - Date.parse(request.updatedAt)) > SAME_SECOND_MS;
    await this.news.refresh(card.id, { request, isQuiet });
    this.seen.set(card.id, { state: isSettled ? stateOf(pair) : null, at: Date.now() });
  }

  private checksOf(connection: Connection, commit: string): Step {
    return [commit, () => this.checks.read(connection, commit)];
  }

  private async dueForChecks(quiet: Pair[]): Promise<Pair[]> {
    const waiting = quiet.filter(({ card }) => awaitsChecks(card));
    const due: Pair[] = [];
    const inTurn = sortBy(waiting, [({ card }) => this.seen.get(card.id)?.at]);
    const [landing, others] = partition(inTurn, ({ card }) => card.delivery?.wait?.on === 'ci');
    // One place is kept for the others, or a long merge queue would hide their failures.
    for (const pair of [...landing.slice(0, CHECKED_A_POLL - 1), ...others, ...landing.slice(CHECKED_A_POLL - 1)]) {
      if (due.length < CHECKED_A_POLL && !(await this.haveLongPassed(pair.card))) due.push(pair);
    }
    return due;
  }

  private async haveLongPassed(card: Card): Promise<boolean> {
    const { pullRequest, delivery } = card;
    const { checks, changedAt } = await this.checks.kept(repositoryKeyOf(card), pullRequest?.head ?? '');
    const isOld = changedAt !== null && Date.now() - changedAt.getTime() > LATE_CHECK_MS;
    return isOld && !delivery?.order && checks.every(({ state }) => state === 'passed');
  }

  private async cardIdFor({ repositoryKey, forge }: Connection, lead: Lead): Promise<string | undefined> {
    if (lead.about === 'card') return lead.cardId;
    if (lead.about === 'branch') return cardIdOf(repositoryKey, lead.branch);
    if (lead.about !== 'pull_request') return undefined;
    const [cardId] = await this.linked(repositoryKey, lead.number);
    if (cardId) return cardId;
    // It may be a card's that was closed, and has been reopened.
    const request = await forge.pullRequest(lead.number).catch((error: unknown) => {
      if (!(error instanceof ForgeError) || error.status !== 404) throw error;
    });
    return request ? cardIdOf(repositoryKey, request.branch) : undefined;
  }

  /** The cards whose request is open, as far as they know. */
  private async linked(repositoryKey: RepositoryKey, number?: number): Promise<string[]> {
    const where = { ...deliveriesIn(repositoryKey), pullRequest: number ?? { not: null } };
    return (await this.db.delivery.findMany({ where, select: { cardId: true } })).map(({ cardId }) => cardId);
  }

  /** Those for which a move waits, or whose kept checks would otherwise go on refusing one after a rerun. */
  private async ofMovesAmong(repositoryKey: RepositoryKey, commits: string[]): Promise<string[]> {
    if (commits.length === 0) return [];
    const where = { repositoryKey, commit: { in: commits } };
    const kept = await this.db.forgeChecks.findMany({ where, select: { commit: true } });
    return intersection(commits, [...kept.map(({ commit }) => commit), ...(await this.awaitedCommits(repositoryKey))]);
  }

  /** Those of the moves that wait at a lane's `ci` gate. */
  private async awaitedCommits(repositoryKey: RepositoryKey): Promise<string[]> {
    const rows = await this.db.card.findMany({
      where: { ...partsOf(repositoryKey), waitsFor: 'ci' },
      select: { progress: true },
    });
    return uniq(compact(rows.map((row) => progressOf(row).request?.commit)));
  }
}

interface Pair {
  card: Card;
  /** Absent if it is not among the open ones, or has yet to be read. */
  request?: PullRequest;
}

const headOf = ({ pullRequest }: Card) => (pullRequest?.state === 'open' ? pullRequest.head : '');

const stateOf = ({ card, request }: Pair) => [stanceOf(card), request?.updatedAt, request?.head, request?.base].join();

const cardIdOf = (repositoryKey: RepositoryKey, branch: string) =>
  new RegExp(`^sluice[/-](${partsOf(repositoryKey).boardKey}-\\d+)$`).exec(branch)?.[1];

/** One card's trouble does not hold up the others, but that of the whole forge ends the round. */
async function takeAll(signal: AbortSignal, steps: Step[]): Promise<void> {
  let first: Error | undefined;
  for (const [subject, take] of steps) {
    if (signal.aborted) return;
    await take().catch((error: unknown) => {
      if (error instanceof ForgeError && (error.limitedUntil !== null || error.status === null)) throw error;
      first ??= new Error(`${subject}: ${messageOf(error)}`);
    });
  }
  if (first) throw first;
}
