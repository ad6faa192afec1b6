import { Injectable } from '@nestjs/common';
import { resultsOf, type FitnessReport } from '../../fitness/report.js';
import { Config } from '../../infra/config/config.js';
import { Database } from '../../infra/database/database.js';
import type { Card } from '../../protocol/card.js';
import type { CriteriaDetail } from '../../protocol/criteria.js';
import type { Evidence } from '../../protocol/evidence.js';
import { requestText, type Proven } from '../../protocol/request-text.js';
import type { Review } from '../../protocol/sections.js';
import type { Board } from '../boards/board.js';
import { Policies } from '../boards/policies.js';

/** Gathers what a pull request says of its card. */
@Injectable()
export class RequestWriter {
  constructor(
    private readonly db: Database,
    private readonly policies: Policies,
    private readonly config: Config,
  ) {}

  async textOf(board: Board, card: Card, commit: string) {
    const [proven, mask] = await Promise.all([this.proofOf(board, card, commit), this.policies.maskOf(board)]);
    return requestText(card, proven, { mask, cardUrl: this.urlOf(card) });
  }

  /** A loopback address would lead a reader nowhere. */
  urlOf({ id, boardKey }: Card): string | null {
    return this.config.publicUrl ? this.config.link(`/?board=${boardKey}&card=${id}`) : null;
  }

  private async proofOf(board: Board, { id: cardId }: Card, commit: string): Promise<Proven> {
    const [tree, rows] = await Promise.all([
      board.repository.mirror.merges.treeOf(commit),
      this.db.evidence.findMany({ where: { cardId }, select: { id: true, record: true }, orderBy: { id: 'desc' } }),
    ]);
    const all = rows.map(({ id, record }) => ({ id, record: record as unknown as Evidence }));
    const newest = (kind: Evidence['kind']) =>
      all.find(({ record }) => record.kind === kind && isOf(record, commit, tree));
    const detailOf = async <Detail>(kind: Evidence['kind']) => {
      const where = { id: newest(kind)?.id ?? -1 };
      const row = await this.db.evidence.findUnique({ where, select: { detail: true } });
      return row?.detail as Detail | undefined;
    };
    // A check that could not be run has an empty detail.
    const [fitness, criteria, review] = await Promise.all([
      detailOf<Partial<FitnessReport>>('fitness'),
      detailOf<Partial<CriteriaDetail>>('criteria'),
      detailOf<Review>('review'),
    ]);
    return {
      commit,
      records: {
        fitness: newest('fitness')?.record,
        review: newest('review')?.record,
        approval: newest('approval')?.record,
      },
      criteria: criteria?.criteria ?? [],
      checks: fitness?.dimensions ? resultsOf(fitness as FitnessReport) : [],
      review,
    };
  }
}

/** A check is of files, wherever they are committed. One for the merge queue has no red half. */
const isOf = (record: Evidence, commit: string, tree: string) =>
  record.kind === 'fitness' || record.kind === 'criteria'
    ? record.tree === tree && !record.forLanding
    : record.commit === commit;
