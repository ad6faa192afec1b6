import type { Command } from 'commander';
import { attachTerminal, closeTerminal, listTerminals } from '../terminals/terminals.js';

export function addTerminalCommands(program: Command): void {
  const terminal = program.command('terminal').description('go back to your terminals, or close them');
  terminal.command('list').description('list your terminals').action(listTerminals);
  terminal
    .command('attach')
    .description('show a terminal here, and type in it; Ctrl-] leaves it running')
    .argument('<id>', 'the terminal')
    .action(attachTerminal);
  terminal
    .command('close')
    .description('end all that a terminal started, save its work, and forget its output')
    .argument('<id>', 'the terminal')
    .action(closeTerminal);
}
