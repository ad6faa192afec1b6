import { Injectable } from '@nestjs/common';
import { metricsOf } from '../../fitness/dimension.js';
import { Database } from '../../infra/database/database.js';
import type { Mirror } from '../../infra/git/mirror.js';
import { askGit } from '../../infra/git/plain-git.js';
import type { Signature } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import type { Landing } from '../../protocol/delivery.js';
import type { Evidence } from '../../protocol/evidence.js';
import type { KeptCheck } from '../../protocol/forge-checks.js';
import { publicAddressOf } from '../../protocol/receipts/discretion.js';
import type { CheckDetail, Dossier, Report } from '../../protocol/receipts/predicate.js';
import { readCommit } from '../../protocol/receipts/statement.js';
import { witnessesOf, type Delivered } from '../../protocol/receipts/witnesses.js';
import { Refusal } from '../../protocol/refusal.js';
import { repositoryKeyOf } from '../../protocol/repository.js';
import type { Waiver } from '../../protocol/waiver.js';
import type { Board } from '../boards/board.js';
import { Policies } from '../boards/policies.js';
import type { Policy } from '../boards/policy.js';
import { FactGatherer } from '../cards/fact.gatherer.js';

/** Asks git and the database for all that a receipt tells. */
@Injectable()
export class Dossiers {
  constructor(
    private readonly db: Database,
    private readonly policies: Policies,
    private readonly gatherer: FactGatherer,
  ) {}

  async of(board: Board, card: Card, commit: string, landing: Landing): Promise<Dossier> {
    const { mirror, vault } = board.repository;
    await vault.bring(card.id);
    const landed = await commitIn(mirror, landing.commit);
    const rules = await this.policies.at(board, landing.onto);
    const policy = rules instanceof Refusal ? null : rules;
    const [testimony, ci, granted, planApprovals] = await Promise.all([
      this.testimony(card, landing, { commit, landedTree: landed.tree }),
      this.ci(card, commit, landing, policy),
      this.waiversGranted(card),
      this.planApprovals(card),
    ]);
    return {
      ...{ card, landing, landed, ...testimony, ci, granted, planApprovals },
      repository: { url: publicAddressOf(mirror.source), branch: board.base },
      policy: policy && {
        digest: policy.digest,
        commands: new Map(metricsOf(policy.local).map(({ name, command }) => [name, command.trim()])),
      },
    };
  }

  private async testimony(card: Card, landing: Landing, went: Omit<Delivered, 'tree'>) {
    const rows = await this.db.evidence.findMany({
      where: { cardId: card.id },
      select: { id: true, record: true },
      orderBy: { id: 'asc' },
    });
    const ids = new Map(rows.map(({ id, record }) => [record as unknown as Evidence, id]));
    const evidence = [...ids.keys()].filter(({ at }) => at <= landing.at);
    // A commit that was squashed on the forge may never have reached the mirror. Then no evidence is of it either.
    const delivered = { ...went, tree: evidence.find(({ commit }) => commit === went.commit)?.tree ?? null };
    const witnesses = witnessesOf(card, evidence, delivered);

    const details = new Map<Evidence, CheckDetail>();
    for (const { record } of witnesses.checks) {
      const { detail } = await this.db.evidence.findUniqueOrThrow({ where: { id: ids.get(record) } });
      details.set(record, detail as CheckDetail);
    }
    const where = { id: witnesses.review?.by.id ?? '' };
    const reviewingRun = await this.db.run.findUnique({ where, select: { agent: true, model: true } });
    return { ...witnesses, delivered, details, reviewingRun };
  }

  private async ci(card: Card, commit: string, landing: Landing, policy: Policy | null): Promise<Dossier['ci']> {
    const rows = await this.db.ciReport.findMany({
      where: { repositoryKey: repositoryKeyOf(card), commit, madeAt: { lte: new Date(landing.at) } },
      orderBy: [{ madeAt: 'asc' }, { id: 'asc' }],
    });
    const ofForge = await this.db.forgeChecks.findUnique({
      where: { repositoryKey_commit: { repositoryKey: repositoryKeyOf(card), commit } },
    });
    return {
      checks: (ofForge?.checks ?? []) as unknown as KeptCheck[],
      verdict: policy && (await this.gatherer.ci(card, commit, policy)),
      reports: rows.map(({ by, madeAt, report }) => ({ by, at: madeAt.getTime(), report: report as Report })),
    };
  }

  private async planApprovals({ id: cardId }: Card): Promise<Dossier['planApprovals']> {
    const events = await this.db.event.findMany({ where: { cardId, type: 'plan_approved' }, orderBy: { id: 'asc' } });
    return events.map(({ data, actor, at }) => ({
      ...(data as { revision: number; digests: Record<string, string> }),
      by: actor as unknown as Signature,
      at: at.getTime(),
    }));
  }

  private async waiversGranted({ id: cardId }: Card): Promise<Waiver[]> {
    const events = await this.db.event.findMany({ where: { cardId, type: 'waived' }, orderBy: { id: 'asc' } });
    return events.map(({ data }) => (data as unknown as { waiver: Waiver }).waiver);
  }
}

/** The remote is asked only for a commit that the mirror lacks. */
async function commitIn(mirror: Mirror, commit: string) {
  const read = () => askGit(mirror.path, 'cat-file', 'commit', commit);
  return readCommit(commit, await read().catch(() => mirror.freshBase().then(read)));
}
