import type { Command } from 'commander';
import type { Verdict } from '../../protocol/permissions/judge.js';
import { shellWord } from '../../protocol/shell-word.js';
import { clip } from '../../protocol/text.js';
import { query } from '../client.js';
import { output, table } from '../output.js';

export function addPermitsCommand(board: Command): void {
  board
    .command('permits')
    .description('say what the permission policy makes of a command, without running it')
    .argument('<key>')
    .argument('<command...>', 'after --, its words, or a whole command line in quotes')
    .action(printVerdicts);
}

/** A leading NAME=VALUE stays the assignment that it was typed as. */
const asTyped = (word: string) => word.split('=').map(shellWord).join('=');

async function printVerdicts(key: string, words: string[]): Promise<void> {
  const parts = await query<[Verdict, ...Verdict[]]>(
    `query ($key: String!, $command: String!) {
      result: permits(boardId: $key, command: $command) { effect by rule act why }
    }`,
    { key, command: (words.length > 1 ? words.map(asTyped) : words).join(' ') },
  );
  const [verdict] = parts;
  const rows = parts.map(({ effect, by, rule, act }) => [effect, clip(act, 100), by + (rule ? `: ${rule}` : '')]);
  const text = `${verdict.effect}: ${verdict.why}\n\n${table([['EFFECT', 'PART', 'BY'], ...rows])}`;
  output.result({ ...verdict, parts }, text);
}
