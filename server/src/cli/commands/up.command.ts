import type { Command } from 'commander';
import { wholeNumber } from '../arguments.js';
import type { UpOptions } from '../server.js';

const DEFAULT_PORT = 7420;

const ABOUT = `
It keeps its data, and a Postgres of its own, in SLUICE_HOME. Stop it with Ctrl-C: cards go on at the next start.

Environment:
  SLUICE_DATABASE_URL     use this Postgres instead
  SLUICE_DATABASE_WAIT    how many seconds to wait for a database that has gone away (default: 600)
  SLUICE_POSTGRES         the folder with the initdb to use, or "packaged"
  SLUICE_PUBLIC_URL       the address that people use, behind a proxy
  SLUICE_TRUSTED_PROXIES  the addresses or ranges whose X-Forwarded-For is believed
  SLUICE_LISTEN           the IP address to listen on (default: 127.0.0.1)
  SLUICE_MAX_AGENTS       the most agent processes alive at once (default: 16)`;

export function addUpCommand(program: Command): void {
  program
    .command('up')
    .description('start the server, the web app and a worker, on one loopback port')
    .option('--port <n>', 'the port, or 0 for any free one', wholeNumber(0, 65535), DEFAULT_PORT)
    .option('--demo', 'also run the sample board, with a scripted agent')
    .option('--exit-when-done', "with --demo, exit once the sample's cards are Done")
    .addHelpText('after', ABOUT)
    .action(async (options: UpOptions, command: Command) => {
      if (options.exitWhenDone && !options.demo) command.error('error: --exit-when-done needs --demo');
      // Only this command loads the server, so that the others start quickly.
      const { up } = await import('../up.js');
      await up(options);
    });
}
