import { InvalidArgumentError, type Command } from 'commander';
import type { Role } from '../../infra/config/role.js';
import { LABEL_PATTERN, MOST_LABELS } from '../../protocol/offer.js';
import { wholeNumber } from '../arguments.js';
import type { UpOptions } from '../server.js';

const DEFAULT_PORT = 7420;

const OF_SERVERS = `  SLUICE_PUBLIC_URL       the address that people use, behind a proxy
  SLUICE_TRUSTED_PROXIES  the addresses or ranges whose X-Forwarded-For is believed
  SLUICE_LISTEN           the IP address to listen on (default: 127.0.0.1)`;

const OF_TEAMS = `  SLUICE_DATABASE_URL     the team's Postgres
  SLUICE_REDIS_URL        the team's Redis
  SLUICE_SECRET_KEY       the team's key, as from: openssl rand -hex 32
  SLUICE_HOME             a data folder that no other server or worker uses`;

const OF_WORKERS = `  SLUICE_DRAIN_SECONDS    how long runs and checks may go on after SIGTERM (default: 600)`;

const ABOUT_UP = `
It keeps its data, and a Postgres of its own, in SLUICE_HOME. Stop it with Ctrl-C: cards go on at the next start.

Environment:
  SLUICE_DATABASE_URL     use this Postgres instead
  SLUICE_DATABASE_WAIT    how many seconds to wait for a database that has gone away (default: 600)
  SLUICE_POSTGRES         the folder with the initdb to use, or "packaged"
  SLUICE_REDIS_URL        be one of a team, which other servers and workers can join
${OF_SERVERS}
  SLUICE_MAX_AGENTS       the most agent processes alive at once (default: 16)`;

interface Options extends Omit<UpOptions, 'role'> {
  name?: string;
  label?: string[];
  capacity?: number;
}

export function nodeName(text: string): string {
  if (/^[\p{L}\p{N}][\p{L}\p{N}._@-]{0,63}$/u.test(text.trim())) return text.trim();
  throw new InvalidArgumentError('It must be up to 64 letters, digits and . _ @ -, and begin with a letter or digit.');
}

function labelList(text: string, earlier: string[] = []): string[] {
  const labels = [...earlier, ...text.split(',').map((label) => label.trim())];
  if (labels.length > MOST_LABELS) throw new InvalidArgumentError(`A worker has at most ${MOST_LABELS} labels.`);
  if (labels.every((label) => new RegExp(LABEL_PATTERN).test(label))) return labels;
  throw new InvalidArgumentError(
    'A label is up to 63 letters, digits and . _ : = / -, and begins with a letter or digit.',
  );
}

function addNodeCommand(program: Command, name: string, role: Role, isDefault = false): Command {
  const command = program
    .command(name, { isDefault })
    .option('--port <n>', 'the port, or 0 for any free one', wholeNumber(0, 65535), role.serves ? DEFAULT_PORT : 0)
    .option('--name <name>', "what the team calls it (default: the machine's name)", nodeName)
    .action(async ({ name, label: labels, capacity, ...options }: Options) => {
      if (options.exitWhenDone && !options.demo) command.error('error: --exit-when-done needs --demo');
      // Only these commands load the server, so that the others start quickly.
      const { up } = await import('../up.js');
      await up({ ...options, role: { ...role, name, labels, capacity } });
    });
  return role.works ? addOfferOptions(command) : command;
}

/** What a worker offers to the team. */
export function addOfferOptions(command: Command): Command {
  return command
    .option('--label <label>', 'something that boards may ask of a worker; may be repeated', labelList)
    .option(
      '--capacity <n>',
      'the most agents alive at once (default: SLUICE_MAX_AGENTS, or 16)',
      wholeNumber(1, 10_000),
    );
}

export function addUpCommand(program: Command): void {
  addNodeCommand(program, 'up', { serves: true, works: true })
    .description('start the server, the web app and a worker, on one loopback port')
    .option('--demo', 'also run the sample board, with a scripted agent')
    .option('--exit-when-done', "with --demo, exit once the sample's cards are Done")
    .addHelpText('after', ABOUT_UP);
}

export function addServeCommand(program: Command): void {
  addNodeCommand(program, 'serve', { serves: true, works: false })
    .description("start one of a team's servers: the API and the web app, with no agents")
    .addHelpText('after', `\nEnvironment:\n${OF_TEAMS}\n${OF_SERVERS}`);
}

export function addWorkerStart(worker: Command): Command {
  return addNodeCommand(worker, 'start', { serves: false, works: true }, true)
    .description("start one of a team's workers, which runs agents and checks")
    .addHelpText('after', `\nEnvironment:\n${OF_TEAMS}\n${OF_WORKERS}`);
}
