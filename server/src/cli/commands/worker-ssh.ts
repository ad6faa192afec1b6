import { existsSync } from 'node:fs';
import { InvalidArgumentError, type Command } from 'commander';
import { Ssh } from '../ssh/ssh.js';
import { addOfferOptions, nodeName } from './up.command.js';

const ABOUT = `
The host needs Node and git. Sluice brings itself over, and forwards Postgres and Redis through the connection.
It uses your SSH config, keys and known hosts, and never a password. With no host, it suggests those of your config.
It stays in the foreground. Ctrl-C drains the worker, and a second stops it at once.

Environment:
  SLUICE_REDIS_URL        the team's Redis, as this machine reaches it
  SLUICE_DATABASE_URL     the team's Postgres (default: that of the \`sluice up\` in SLUICE_HOME)
  SLUICE_SECRET_KEY       the team's key (default: secret.key in SLUICE_HOME)`;

interface Options {
  name?: string;
  label?: string[];
  capacity?: number;
  sshConfig?: string;
  node: string;
  home?: string;
}

function configFile(path: string): string {
  if (existsSync(path)) return path;
  throw new InvalidArgumentError('There is no such file.');
}

export function addWorkerSsh(worker: Command): void {
  const command = worker
    .command('ssh')
    .description('start a worker on another machine, through ssh')
    .argument('[host]', 'a host of your SSH config, or USER@HOST')
    .option('--name <name>', "what the team calls it (default: that machine's name)", nodeName);
  addOfferOptions(command)
    .option('-F, --ssh-config <file>', 'an SSH config to use instead of ~/.ssh/config', configFile)
    .option('--node <path>', 'the Node to use there', 'node')
    .option('--home <folder>', 'its data folder there (default: one for this team in ~/.sluice-worker)')
    .addHelpText('after', ABOUT)
    .action(async (given: string | undefined, { name, label: labels, capacity, sshConfig, node, home }: Options) => {
      const host = given ?? (await (await import('../ssh/pick.js')).pickHost(sshConfig));
      if (host === undefined) return;
      const ssh = new Ssh(host, sshConfig);
      const { RemoteWorker } = await import('../ssh/remote-worker.js');
      const role = { serves: false, works: true, name, labels, capacity };
      await new RemoteWorker(ssh, { role, node, home }).run();
    });
}
