import type { Command } from 'commander';
import type { Reclaimed, WorktreeView } from '../../app/worktrees/retention.js';
import { mutate, query, REFUSAL } from '../client.js';
import { localTime } from '../local-time.js';
import { output, table } from '../output.js';
import { sizeOf } from '../size.js';

export function addWorktreeCommands(program: Command): void {
  const worktree = program.command('worktree').description("see and reclaim the disk that cards' worktrees take");
  worktree
    .command('list')
    .description("list a board's worktrees, with their sizes and when each goes")
    .argument('<key>', 'the board')
    .action(listWorktrees);
  worktree
    .command('reclaim')
    .description('remove worktrees now; the branch stays, and uncommitted work goes to a ref')
    .argument('<key-or-id>', 'a card, or a board for all of its worktrees that are finished or due')
    .action(reclaimWorktrees);
}

async function listWorktrees(key: string): Promise<void> {
  const worktrees = await query<WorktreeView[]>(
    'query ($key: String!) { result: worktrees(boardId: $key) { cardId lane worker path bytes idleSince goesAt keptBecause } }',
    { key },
  );
  const rows = worktrees.map(({ cardId, lane, bytes, idleSince, goesAt, keptBecause, worker }) => [
    ...[cardId, lane, sizeOf(bytes), idleSince ? localTime(idleSince) : 'in use'],
    keptBecause ? `Kept. ${keptBecause}` : goesAt ? localTime(goesAt) : '',
    ...(worker ? [worker] : []),
  ]);
  const total = sizeOf(worktrees.reduce((sum, { bytes }) => sum + bytes, 0));
  const where = worktrees.some(({ worker }) => worker) ? ['WORKER'] : [];
  const text = table([['CARD', 'LANE', 'SIZE', 'IDLE SINCE', 'GOES', ...where], ...rows, ['Total', '', total]]);
  output.result(worktrees, rows.length > 0 ? text : 'No worktrees.');
}

async function reclaimWorktrees(target: string): Promise<void> {
  const { worktrees } = await mutate<{ worktrees: Reclaimed[] }>(
    `mutation ($target: String!) {
      result: reclaimWorktrees(target: $target) {
        ... on Reclamation { worktrees { cardId savedWork keptBecause } } ${REFUSAL}
      }
    }`,
    { target },
  );
  const lines = worktrees.map(({ cardId, savedWork, keptBecause }) =>
    keptBecause
      ? `${cardId}: kept. ${keptBecause}`
      : `${cardId}: reclaimed.${savedWork ? ` Its uncommitted work is in ${savedWork}.` : ''}`,
  );
  output.result(worktrees, lines.join('\n') || 'No worktree is finished or due. Name a card to reclaim its own.');
  if (worktrees.some(({ keptBecause }) => keptBecause)) process.exitCode = 1;
}
