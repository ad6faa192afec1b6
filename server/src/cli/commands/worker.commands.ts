import type { Command, HelpContext } from 'commander';
import { addWorkerStart } from './up.command.js';
import { addWorkerAdmin } from './worker-admin.js';
import { addWorkerList } from './worker-list.js';
import { addWorkerSsh } from './worker-ssh.js';

export function addWorkerCommands(program: Command): void {
  const worker = program.command('worker').description("start one of a team's workers, or look after them");
  // As options of `worker` itself, those of a start would be taken from every other subcommand that has the same.
  const start = addWorkerStart(worker);
  addWorkerList(worker);
  addWorkerAdmin(worker);
  addWorkerSsh(worker);
  worker
    .addHelpText('after', '\nWith no command, it starts one.\n')
    .on('afterHelp', (context: HelpContext) => start.outputHelp(context));
}
