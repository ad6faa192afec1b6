import { Prisma } from '../../infra/database/database.js';
import { Refusal } from '../../protocol/refusal.js';
import { repositoryNamed } from '../../protocol/repository.js';
import type { WholeBoard } from '../boards/board.js';
import { readPeriod, type Period } from './period.js';

export interface Asked {
  boardId: string;
  range?: string | null;
  until?: string | null;
  repository?: string | null;
}

/** What a reading of the dashboard covers. */
export interface Scope {
  board: WholeBoard;
  period: Period;
  /** As marks name them, for which the board's first is empty. */
  repositories: string[];
  /** The board and its repositories, as a condition on marks and their sums. */
  marks: Prisma.Sql;
}

export function readScope(board: WholeBoard, asked: Asked): Scope | Refusal {
  const period = readPeriod(asked, Date.now());
  if (period instanceof Refusal) return period;
  const marks = Prisma.sql`"boardKey" = ${board.key}`;
  if (typeof asked.repository !== 'string') {
    return { board, period, repositories: ['', ...board.repositoryNames.slice(1)], marks };
  }
  const name = repositoryNamed(board, asked.repository) ?? '';
  if (name instanceof Refusal) return name;
  return { board, period, repositories: [name], marks: Prisma.sql`${marks} AND repository = ${name}` };
}
