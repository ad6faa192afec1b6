#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { VERSION } from '../infra/config/paths.js';
import { SetupError } from '../infra/config/setup-error.js';
import { addAccountCommands } from './commands/account.commands.js';
import { addAgentCommands } from './commands/agent.commands.js';
import { addBoardCommands } from './commands/board.commands.js';
import { addCardCommands } from './commands/card.commands.js';
import { addUpCommand } from './commands/up.command.js';
import { Failure, output } from './output.js';

const ABOUT = `
Start here:
  sluice up                                              start the server, and print a sign-in link
  sluice board create SHOP --repo . --agent claude       make a board for a repository
  sluice card add SHOP --title "Percentage discounts"    hand it a rough card

Environment:
  SLUICE_HOME               the data folder (default: ~/.sluice)
  SLUICE_URL, SLUICE_TOKEN  another server, or another identity than the owner of the one in SLUICE_HOME

Exit status: 0 done, 1 refused or failed, 2 wrong usage.`;

const program = new Command('sluice')
  .description('A team Kanban server for coding agents, where done is proven, not claimed.')
  .version(VERSION)
  .option('--json', 'print one JSON value on standard output')
  .on('option:json', () => (output.json = true))
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError('(add --help for usage)')
  .addHelpText('after', ABOUT)
  .exitOverride();

for (const add of [addUpCommand, addBoardCommands, addCardCommands, addAgentCommands, addAccountCommands]) add(program);

// A reader that has seen enough, such as `head`, is not an error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    const message = error.code === 'commander.help' ? 'error: name a command' : error.message;
    if (output.json && error.exitCode !== 0) output.result({ error: { code: 'usage', message } }, '');
  } else if (error instanceof Failure) {
    output.failure(error);
  } else if (error instanceof SetupError || (error instanceof Error && 'syscall' in error)) {
    output.failure(new Failure('unavailable', error.message));
  } else {
    throw error;
  }
}
