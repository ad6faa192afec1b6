import { Injectable } from '@nestjs/common';
import type { FitnessReport } from '../../fitness/report.js';
import { Database } from '../../infra/database/database.js';
import { isOutage } from '../../infra/outage.js';
import { log } from '../../infra/log.js';
import { within } from '../../infra/within.js';
import type { Card } from '../../protocol/card.js';
import type { Evidence } from '../../protocol/evidence.js';
import type { CiVerdict, Facts, Needs, PolicyFact } from '../../protocol/facts.js';
import { judgeChecks, together, type KeptCheck } from '../../protocol/forge-checks.js';
import { matcher } from '../../protocol/globs.js';
import { linkTo, linkToNothing, type Linked } from '../../protocol/graph/linked.js';
import { linksOf } from '../../protocol/graph/links.js';
import { Refusal } from '../../protocol/refusal.js';
import { repositoryKeyOf, shownRepository } from '../../protocol/repository.js';
import { clip, messageOf } from '../../protocol/text.js';
import { waivedMetrics } from '../../protocol/waiver.js';
import { workflowFor } from '../../protocol/workflows/change.js';
import type { Board } from '../boards/board.js';
import { noChecks, Policies } from '../boards/policies.js';
import type { Policy } from '../boards/policy.js';
import { buildersOn } from './builders.js';
import { CARD_ID, progressOf } from './card.store.js';
import { judgeCi } from './ci-verdict.js';
import { Concerns } from './concerns.js';
import { forgeFactOf, whyNoCi } from './forge-facts.js';
import { gapAt } from './gap.js';
import { countCitedLines } from './named-changes.js';
import { cleanAt, Sight, type Sighting } from './sight.js';

/** Only a `fresh` base decides anything. A `recent` one may be a minute old, and the `last` one any age. */
type BaseAge = 'fresh' | 'recent' | 'last';

/** A move must be answered within 20 seconds, however slow the remote. The look itself goes on, for the next caller. */
const BASE_WAIT_MS = 15_000;

async function inTime(look: Promise<string>): Promise<string> {
  const base = await within(BASE_WAIT_MS, look);
  if (base === undefined) throw new Error(`the repository gave no answer within ${BASE_WAIT_MS / 1000} seconds.`);
  return base;
}

/** Asks git and the database what a decision needs to know, outside any transaction. */
@Injectable()
export class FactGatherer {
  constructor(
    private readonly db: Database,
    private readonly policies: Policies,
    private readonly concerns: Concerns,
    private readonly sight: Sight,
  ) {}

  async gather(board: Board, card: Card, needs: Needs, age: BaseAge = 'fresh'): Promise<Facts> {
    assertHolds(board, card);
    const boardKey = board.key;
    const [aboutWork, tip, evidence, occupancy, gap, slotsTaken, builders, links] = await Promise.all([
      needs.work ? this.work(board, card, needs, age) : undefined,
      needs.tip ? this.tip(board, card) : undefined,
      needs.work ? this.evidence(card.id) : undefined,
      needs.occupancyOf
        ? this.db.card.count({ where: { boardKey, archived: false, lane: needs.occupancyOf } })
        : undefined,
      needs.gapAt && gapAt(this.db, card, needs.gapAt),
      needs.slots ? this.db.run.count({ where: { state: 'running', boardKey, holdsSlot: true } }) : undefined,
      needs.builders ? buildersOn(this.db, board) : undefined,
      needs.links && this.links(board, [...new Set([...linksOf(card), ...needs.links])]),
    ]);
    return { ...aboutWork, tip, evidence, occupancy, gap, slotsTaken, builders, links };
  }

  /** The facts of a commit whose worktree was found in order a moment ago, without looking at that again. */
  async gatherAt(board: Board, card: Card, commit: string): Promise<Facts> {
    assertHolds(board, card);
    const [aboutWork, evidence] = await Promise.all([
      this.work(board, card, {}, 'last', cleanAt(commit)),
      this.evidence(card.id),
    ]);
    return { ...aboutWork, evidence };
  }

  private async work(board: Board, card: Card, needs: Needs, age: BaseAge, known?: Sighting): Promise<Facts> {
    const { onlyReviews } = board.workflow;
    const fetched = onlyReviews && card.fetched ? cleanAt(card.fetched.commit) : undefined;
    const hasWork = onlyReviews ? fetched : this.sight.mayHaveWork(board, card);
    if (!hasWork) return { work: { state: 'none' } };
    try {
      const [base, seen] = await Promise.all([
        // Once the base holds the card's change, that can be told only from the base before it.
        card.delivery?.landing?.onto ?? inTime(board.repository.mirror[`${age}Base`]()),
        known ?? fetched ?? this.sight.look(card),
      ]);
      if (!seen) return { work: { state: 'none' } };
      if (age === 'fresh' && card.run?.state === 'running') await this.sight.shareBase(board, card, base);
      const { change, policy } = await this.change(board, card, base, seen);
      const forge = needs.forge ? forgeFactOf(board) : undefined;
      const lineCounts = needs.lineCounts ? await countCitedLines(board.repository.mirror, card, change) : undefined;
      if (policy instanceof Refusal) return { work: change, forge, lineCounts };
      const [concerns, ci, noCi] = await Promise.all([
        needs.concerns ? this.concerns.about(board, change, policy) : undefined,
        needs.ci ? this.ci(card, change.commit, policy) : undefined,
        needs.ci ? whyNoCi(this.db, board, policy, change) : undefined,
      ]);
      return { work: change, forge, lineCounts, concerns, ci, noCi };
    } catch (error) {
      const isPassing = isOutage(error) || undefined;
      return { work: { state: 'fault', message: clip(messageOf(error), 1000), isPassing } };
    }
  }

  private async change(board: Board, card: Card, base: string, seen: Sighting) {
    const { id: cardId, floor } = card;
    const pushed = card.heard?.push;
    const { mirror, vault } = board.repository;
    const { commit } = seen;
    await vault.bring(cardId);
    const [examined, policy] = await Promise.all([mirror.examine(commit, base), this.policies.at(board, base)]);

    const config = policy instanceof Refusal ? undefined : policy.config;
    const isUi = config?.preview ? matcher(config.ui) : undefined;
    const change = {
      ...{ state: 'found' as const, base, ...seen, ...examined },
      dropped: await mirror.dropped(floor, base, examined.mergeBase),
      unmerged: pushed && !(await mirror.merges.holds(commit, pushed)) ? pushed : undefined,
      touchesUi: examined.files.some(({ path }) => isUi?.(path)),
      leaked: await mirror.snapshots.everWritten(examined.mergeBase, commit, config?.copy ?? []),
      policy: factOf(board, policy),
    };
    return { change, policy };
  }

  async ci(card: Card, commit: string, policy: Policy): Promise<CiVerdict> {
    const where = { repositoryKey: repositoryKeyOf(card), commit };
    const [rows, ofForge] = await Promise.all([
      this.db.ciReport.findMany({ where, select: { report: true }, orderBy: [{ madeAt: 'asc' }, { id: 'asc' }] }),
      this.db.forgeChecks.findUnique({ where: { repositoryKey_commit: where } }),
    ]);
    const reports = rows.map(({ report }) => report as unknown as FitnessReport);
    const posted = judgeCi(reports, policy, waivedMetrics(card));
    const checked = judgeChecks((ofForge?.checks ?? []) as unknown as KeptCheck[]);
    return checked && reports.length > 0 ? together(checked, posted) : (checked ?? posted);
  }

  /** Another board's card is as good as none, so that nothing of it is told. */
  async links(board: Board, ids: string[]): Promise<Linked[]> {
    if (ids.length === 0) return [];
    const rows = await this.db.card.findMany({
      where: { boardKey: board.key, id: { in: ids.filter((id) => CARD_ID.test(id)) } },
      omit: { description: true, sections: true },
    });
    const linkOf = (row: (typeof rows)[number]) => {
      const other = { ...row, ...progressOf(row) };
      return { ...linkTo(other, workflowFor(other, board)), repository: shownRepository(row, board) };
    };
    const found = new Map(rows.map((row) => [row.id, linkOf(row)]));
    return ids.map((id) => found.get(id) ?? linkToNothing(id));
  }

  /** Undefined if git fails, and whatever needed it is then refused. */
  private async tip(board: Board, card: Card): Promise<string | undefined> {
    try {
      return await this.sight.ownTip(board, card);
    } catch (error) {
      log('warn', 'git', `Could not read the branch: ${messageOf(error)}`, { card: card.id });
      return undefined;
    }
  }

  async evidence(cardId: string): Promise<Evidence[]> {
    const rows = await this.db.evidence.findMany({
      where: { cardId },
      select: { record: true },
      orderBy: { id: 'asc' },
    });
    return rows.map(({ record }) => record as unknown as Evidence);
  }
}

function assertHolds({ repositoryKey }: Board, card: Card): void {
  if (repositoryKey !== repositoryKeyOf(card)) throw new Error(`${card.id} does not work in ${repositoryKey}`);
}

export function factOf(board: Board, policy: Policy | Refusal): PolicyFact {
  if (policy instanceof Refusal) return { usable: false, why: policy.message };
  const { digest, lacksChecks, config } = policy;
  return { usable: true, digest, lacksChecks: lacksChecks && noChecks(board, lacksChecks), preview: config.preview };
}
