import { Injectable } from '@nestjs/common';
import { chunk, orderBy } from 'es-toolkit';
import { budgetOf, countLines, covers } from '../../fitness/file-budgets.js';
import { Database } from '../../infra/database/database.js';
import type { Snapshots } from '../../infra/git/snapshots.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { MOST_ROWS } from './figures.js';
import type { Scope } from './scope.js';

/** The share of its budget from which a file is near it. */
const NEAR = 0.9;
const FILES_AT_ONCE = 2000;

export interface HotSpot {
  repository: string;
  path: string;
  /** Null if the base has no such file. */
  lines: number | null;
  /** Null if no budget covers it any more. */
  budget: number | null;
  cards: number;
}

export interface HotSpotList {
  hasBudgets: boolean;
  total: number;
  files: HotSpot[];
}

/** The files that are over or near their budget on the base, and those that cards have taken over it. */
@Injectable()
export class HotSpots {
  /** By repository, the lengths of the contents that were last measured. A new base changes few of them. */
  private readonly lengths = new WeakMap<Snapshots, Map<string, number>>();

  constructor(
    private readonly db: Database,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
  ) {}

  async of(scope: Scope): Promise<HotSpotList> {
    const found = await Promise.all(scope.repositories.map((name) => this.inRepository(scope, name)));
    const files = found.flatMap((one) => one.files);
    return {
      hasBudgets: found.some(({ hasBudgets }) => hasBudgets),
      total: files.length,
      files: orderBy(files, ['cards', shareOf, 'path'], ['desc', 'desc', 'asc']).slice(0, MOST_ROWS),
    };
  }

  private async inRepository({ board: { key }, period, marks }: Scope, repository: string) {
    const board = await this.boards.of({ boardKey: key, repository });
    const [{ budgets, lengths }, overruns] = await Promise.all([
      this.onBase(board),
      this.db.$queryRaw<{ name: string; cards: number }[]>`
        SELECT name, sum(count)::int AS cards FROM "MarkSum"
        WHERE ${marks} AND repository = ${repository} AND kind = 'overrun' AND day BETWEEN ${period.from} AND ${period.to} AND count > 0
        GROUP BY name`,
    ]);
    const cardsAt = new Map(overruns.map(({ name, cards }) => [name, cards]));
    const files = [...new Set([...lengths.keys(), ...cardsAt.keys()])].map((path) => ({
      repository: board.repositoryName,
      path,
      lines: lengths.get(path) ?? null,
      budget: budgets && covers(budgets, path) ? budgetOf(budgets, path) : null,
      cards: cardsAt.get(path) ?? 0,
    }));
    return { hasBudgets: budgets !== null, files: files.filter((file) => file.cards > 0 || shareOf(file) >= NEAR) };
  }

  /** As the base was last seen, which never waits for a remote. */
  private async onBase(board: Board) {
    const { mirror } = board.repository;
    const base = await mirror.lastBase();
    const policy = await this.policies.at(board, base);
    const budgets = policy instanceof Refusal ? null : policy.budgets;
    return {
      budgets,
      lengths: await this.measure(mirror.snapshots, base, (path) => !!budgets && covers(budgets, path)),
    };
  }

  private async measure(snapshots: Snapshots, commit: string, isWanted: (path: string) => boolean) {
    const files = [...(await snapshots.list(commit))].filter(([path]) => isWanted(path));
    const [known, measured] = [this.lengths.get(snapshots), new Map<string, number>()];
    for (const some of chunk(files, FILES_AT_ONCE)) {
      const counts = some.map(async ([path, content]) => {
        measured.set(content, known?.get(content) ?? countLines((await snapshots.read(commit, path)) ?? ''));
      });
      await Promise.all(counts);
    }
    this.lengths.set(snapshots, measured);
    return new Map(files.map(([path, content]) => [path, measured.get(content) ?? 0]));
  }
}

const shareOf = ({ lines, budget }: HotSpot) => (lines && budget !== null ? lines / budget : 0);
