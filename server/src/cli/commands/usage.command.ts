import type { Command } from 'commander';
import { usageInWords, type Usage } from '../../protocol/usage.js';
import { query } from '../client.js';
import { output, table } from '../output.js';

export function addUsageCommand(program: Command): void {
  program
    .command('usage')
    .description("print the time, tokens and money that a board's runs have used, day by day")
    .argument('<key>', 'the board')
    .action(showUsage);
}

async function showUsage(key: string): Promise<void> {
  const operation = 'query ($key: String!) { result: dailyUsage(boardId: $key) { day seconds tokens usd } }';
  const days = await query<(Usage & { day: string })[]>(operation, { key });
  output.result(
    days,
    days.length > 0 ? table(days.map((day) => [day.day, usageInWords(day)])) : 'No run has worked yet.',
  );
}
