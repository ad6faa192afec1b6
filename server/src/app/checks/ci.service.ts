import { Injectable } from '@nestjs/common';
import { clamp, groupBy, isPlainObject, withTimeout } from 'es-toolkit';
import { readReport } from '../../fitness/posted-report.js';
import { resultsOf } from '../../fitness/report.js';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import { Calls } from '../../infra/team/calls.js';
import { SYSTEM, type Actor } from '../../protocol/actor.js';
import { isCiOverdue, reportSilentCi, wakeRequest } from '../../protocol/commands/wake.command.js';
import { Schema } from '../../protocol/documents/schema.js';
import { forbidden, invalid, Refusal } from '../../protocol/refusal.js';
import { partsOf, repositoryKeyOf, type InRepository, type RepositoryKey } from '../../protocol/repository.js';
import { digest } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { progressOf } from '../cards/card.store.js';

const MAX_POSTS_PER_COMMIT = 200;
const TIPS_PATIENCE_MS = 2_000;
const WHOLE_COMMIT = /^([0-9a-f]{40}|[0-9a-f]{64})$/;

/** Where each card's branch is. */
type Tips = Partial<Record<string, string>>;

const postSchema = new Schema<{ commit: string }>({
  type: 'object',
  required: ['commit', 'report'],
  properties: { commit: { type: 'string' }, report: { type: 'object' } },
});

/** Takes results from CI. They are kept by commit, whether or not a card waits for them yet. */
@Injectable()
export class CiService {
  private readonly tipsOn;

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly door: CardDoor,
    private readonly config: Config,
    calls: Calls,
  ) {
    this.tipsOn = calls.define('ci.tips', async (key: RepositoryKey, cardIds: string[]): Promise<Tips> => {
      const { work } = (await boards.of(partsOf(key))).repository;
      const tips = await work.tips();
      return Object.fromEntries(cardIds.map((id) => [id, tips.get(work.branchOf(id))]));
    });
  }

  /** Answers with the cards whose moves were waiting for this commit. */
  async post(actor: Actor, boardId: string, body: unknown): Promise<{ commit: string; cards: string[] } | Refusal> {
    if (actor.role !== 'ci') {
      return forbidden('Results count only with a ci token.', 'ci');
    }
    const board = await this.boards.openRepository(actor, boardId);
    if (board instanceof Refusal) return board;
    const post = readPost(body);
    if (post instanceof Refusal) return post;

    const { commit, report } = post;
    const { repositoryKey } = partsOf(boardId).repository ? board : await this.holderOf(board, commit);
    const where = { repositoryKey, commit };
    if ((await this.db.ciReport.count({ where })) >= MAX_POSTS_PER_COMMIT) {
      return invalid(`A commit takes at most ${MAX_POSTS_PER_COMMIT} reports.`);
    }
    // A report that comes late is placed by when it was made. One from a clock that runs ahead must not win for ever.
    const madeAt = new Date(clamp(Date.parse(report.finished_at ?? '') || Infinity, 0, Date.now()));
    const data = { ...where, digest: digest(JSON.stringify(report)), report: { ...report }, by: actor.name, madeAt };
    await this.db.ciReport.createMany({ data, skipDuplicates: true });
    return { commit, cards: await this.wake(repositoryKey, commit) };
  }

  /** Ends each wait for a commit that its card has left behind, and tells a person of one that has gone on too long. */
  async reviewWaits(): Promise<void> {
    const select = { id: true, boardKey: true, repository: true, workerId: true, progress: true };
    const waiting = await this.db.card.findMany({ where: { waitsFor: 'ci' }, select });
    for (const rows of Object.values(groupBy(waiting, (row) => `${repositoryKeyOf(row)} ${row.workerId}`))) {
      const tips = await this.tipsOf(rows);
      for (const row of rows) {
        const progress = progressOf(row);
        const awaited = progress.request?.commit ?? '';
        const hasMovedOn = (tips[row.id] ?? awaited) !== awaited;
        if (hasMovedOn) await this.door.submit(SYSTEM, row.id, wakeRequest(awaited));
        else if (isCiOverdue(progress, Date.now())) await this.door.submit(SYSTEM, row.id, reportSilentCi);
      }
    }
  }

  /** Also after a repeated post, whose first copy may have been stored just before a crash. */
  async wake(key: RepositoryKey, commit: string): Promise<string[]> {
    const where = { ...partsOf(key), waitsFor: { in: ['ci', 'job', 'slot'] } };
    const rows = await this.db.card.findMany({ where, select: { id: true, progress: true } });
    const ids = rows.filter((row) => progressOf(row).request?.commit === commit).map(({ id }) => id);
    for (const id of ids) await this.door.submit(SYSTEM, id, wakeRequest(commit));
    return ids;
  }

  /** For cards of one repository and one worker. The leader's round does not wait for a worker that is away. */
  private async tipsOf(rows: (InRepository & { id: string; workerId: string | null })[]): Promise<Tips> {
    const [first] = rows;
    const worker = this.config.isAlone ? this.config.nodeId : first?.workerId;
    if (!first || !worker) return {};
    const asked = this.tipsOn(
      worker,
      repositoryKeyOf(first),
      rows.map(({ id }) => id),
    );
    return this.config.isAlone ? asked : withTimeout(() => asked, TIPS_PATIENCE_MS).catch(() => ({}));
  }

  /** A post that names no repository is for the first that has the commit, so one CI job serves them all. */
  private async holderOf(first: Board, commit: string): Promise<Board> {
    if (first.repositoryNames.length === 1) return first;
    for (const board of this.boards.viewsOf(first)) {
      const { mirror, vault } = board.repository;
      if ((await vault.names(commit)) || (await mirror.lastBase().then(() => mirror.has(commit)))) return board;
    }
    return first;
  }
}

function readPost(body: unknown) {
  // Only the envelope is checked here, since a report's outputs may hold anything until `readReport` has cleaned them.
  const { report: given, ...envelope } = { report: undefined, ...(body as object) };
  const post = postSchema.read({ value: { ...envelope, report: isPlainObject(given) ? {} : given } });
  if (post instanceof Refusal) return post;
  const commit = post.commit.trim().toLowerCase();
  if (!WHOLE_COMMIT.test(commit))
    return invalid('commit must be the whole id of a commit, as `git rev-parse HEAD` prints it.');

  const report = readReport(given);
  if (report instanceof Refusal) return invalid(`report: ${report.message}`);
  return resultsOf(report).length > 0 ? { commit, report } : invalid('The report holds no result.');
}
