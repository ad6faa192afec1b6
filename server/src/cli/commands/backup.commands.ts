import { resolve } from 'node:path';
import { Option, type Command } from 'commander';
import { counted, messageOf } from '../../protocol/text.js';
import { localTime } from '../local-time.js';
import { Failure, output } from '../output.js';
import { sizeOf } from '../size.js';

const ABOUT_BACKUP = `
It works while Sluice runs, and while it is stopped. Give it the server's SLUICE_HOME, and its SLUICE_DATABASE_URL,
SLUICE_REDIS_URL and SLUICE_SECRET_KEY if it has them. The file holds the keys, so keep it as you would a password.`;

const ABOUT_RESTORE = `
SLUICE_HOME must be empty. So must the database, if SLUICE_DATABASE_URL names one.
The original may still be running, so webhooks are turned off, and boards that would push by themselves are paused.`;

export function addBackupCommand(program: Command): void {
  program
    .command('backup')
    .description('write the database, artifacts, keys and unlanded work to one file')
    .argument('<file>')
    .option('--force', 'replace the file if it exists')
    .addHelpText('after', ABOUT_BACKUP)
    .action(writeBackup);
}

export function addRestoreCommand(program: Command): void {
  program
    .command('restore')
    .description('fill an empty data folder from a backup, with no server running')
    .argument('<file>')
    .option('--resume', 'the original is stopped for good: pause no board, and leave webhooks on')
    .addOption(new Option('--pause', 'only to look: pause every board').conflicts('resume'))
    .addHelpText('after', ABOUT_RESTORE)
    .action(restoreBackup);
}

async function writeBackup(file: string, { force = false }: { force?: boolean }): Promise<void> {
  const { backUp } = await import('../backup/backup.js');
  const backup = await wholly('No backup was written', (signal) => backUp(resolve(file), force, signal));
  const lines = [
    `Wrote ${countsOf(backup)} to ${backup.file} (${sizeOf(backup.bytes)}).`,
    'It holds the keys to every secret and receipt, so keep it as you would a password.',
  ];
  output.result(backup, lines.join('\n'));
  for (const gap of backup.gaps) output.note(`Not saved: ${gap}`);
}

async function restoreBackup(file: string, { resume, pause }: { resume?: true; pause?: true }): Promise<void> {
  const { restore } = await import('../backup/restore.js');
  const caution = resume ? 'none' : pause ? 'all' : 'some';
  const restored = await wholly('Nothing was restored', (signal) => restore(resolve(file), caution, signal));
  const held = [
    ...restored.pausedBoards.map((key) => `  sluice board resume ${key}`),
    ...restored.disabledWebhooks.map(({ board, name }) => `  sluice webhook enable ${board} ${name}`),
  ];
  const lines = [
    `Restored ${countsOf(restored)} into ${restored.home}, as of ${localTime(restored.takenAt)}.`,
    ...restored.gaps.map((gap) => `Not in the backup: ${gap}`),
    'Start it with: sluice up',
    ...(held.length > 0 ? ['These are paused or off. Once the original is stopped for good, let them go on:'] : []),
    ...held,
  ];
  output.result(restored, lines.join('\n'));
}

const countsOf = ({ boards, cards }: { boards: number; cards: number }) =>
  `${counted(boards, 'board')} and ${counted(cards, 'card')}`;

/** For work that takes back what it began when it fails, so a signal only asks it to fail. */
async function wholly<T>(otherwise: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stop.abort());
  return work(stop.signal).catch((error: unknown) => {
    if (error instanceof Failure) throw error;
    throw new Failure('failed', `${otherwise}. ${stop.signal.aborted ? 'It was interrupted.' : messageOf(error)}`);
  });
}
