import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import type { Proof } from '../../protocol/brief.js';
import type { Card } from '../../protocol/card.js';
import type { CriteriaDetail } from '../../protocol/criteria.js';
import { evidenceOf, type Evidence } from '../../protocol/evidence.js';
import { changeIn, type Facts } from '../../protocol/facts.js';
import { clip } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { FactGatherer } from './fact.gatherer.js';

/** In characters. The reviewer has the worktree, and can read the rest there. */
const ROOM = { redOutputs: 8000, oneRedOutput: 1500, tests: 12_000 };

/** Red then green shows that a test depends on the change, not that it is a good test. This lets a reviewer judge that. */
@Injectable()
export class ReviewNotes {
  constructor(
    private readonly db: Database,
    private readonly gatherer: FactGatherer,
  ) {}

  async about(board: Board, card: Card): Promise<Proof | null> {
    const facts = await this.gatherer.gather(board, card, { work: true, concerns: true }, 'recent');
    const change = changeIn(facts);
    if (!change) return null;
    const found = { concerns: (facts.concerns ?? []).slice(0, 20), screenshots: screenshotsOf(facts, change.commit) };

    const place = (facts.evidence ?? []).findLastIndex((one) => isPassOf(one, change.tree));
    const row =
      place >= 0 &&
      (await this.db.evidence.findFirst({ where: { cardId: card.id }, orderBy: { id: 'asc' }, skip: place }));
    if (!row)
      return { summary: 'No verify command has passed on this commit.', red: [], tests: [], otherTests: [], ...found };

    const { criteria, testFiles } = row.detail as unknown as CriteriaDetail;
    const each = Math.min(ROOM.oneRedOutput, ROOM.redOutputs / criteria.length);
    const red = criteria.flatMap(({ criterion, command, red: run }) =>
      run ? [{ criterion, command, output: clip(run.output, each) }] : [],
    );
    const { summary } = row.record as unknown as Evidence;
    return { summary, red, ...(await sourcesOf(board, change.commit, testFiles)), ...found };
  }
}

const screenshotsOf = (facts: Facts, present: string) =>
  evidenceOf('artifact', facts)
    .filter(({ commit, artifact }) => commit === present && artifact.kind === 'screenshot')
    .slice(-12)
    .map(({ artifact: { name, shown } }) =>
      shown ? clip([`${shown.page}: ${shown.caption}`, ...shown.problems].join('\n  '), 700) : name,
    );

const isPassOf = ({ kind, outcome, tree }: Evidence, present: string) =>
  kind === 'criteria' && outcome === 'pass' && tree === present;

async function sourcesOf({ repository: { mirror } }: Board, commit: string, paths: string[]) {
  const sources = await Promise.all(paths.slice(0, 30).map((path) => mirror.snapshots.read(commit, path)));
  let room = ROOM.tests;
  const tests = paths.flatMap((path, index) => {
    const source = sources[index];
    if (!source || source.length > room || source.includes('\0')) return [];
    room -= source.length;
    return [{ path, source }];
  });
  return { tests, otherTests: paths.filter((path) => !tests.some((test) => test.path === path)) };
}
