import type { Command } from 'commander';
import { Failure, output } from '../output.js';

export function addTuiCommand(program: Command): void {
  program
    .command('tui')
    .description('work on boards, the inbox and sessions in this terminal; ? lists the keys')
    .argument('[board]', "its key (default: this folder's board, or else the first)")
    .action(async (board: string | undefined, _: object, command: Command) => {
      if (output.json) command.error('error: tui has no --json. A script can use: sluice card list KEY --json');
      if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb') {
        const instead = 'Without one, use `sluice card list KEY` or `sluice sessions list`.';
        throw new Failure('unavailable', `tui needs a full terminal as its input and output. ${instead}`);
      }
      await (await import('../tui/tui.js')).runTui(board);
    });
}
