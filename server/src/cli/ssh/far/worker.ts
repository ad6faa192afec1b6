import { once } from 'node:events';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { givenSettings } from '../../../infra/config/paths.js';
import { SetupError } from '../../../infra/config/setup-error.js';
import { output } from '../../output.js';
import { BEAT_MS, REPORT_MARK, type Briefing, type Report } from './line.js';
import { isOpenToNetwork } from './listeners.js';

// The worker that `sluice worker ssh` starts on the far machine. It lives no longer than its standard input.

/** sshd may take hours to notice that the network has gone, so silence counts as the end too. */
const SILENCE_MS = 6 * BEAT_MS;

/** Time for the last worker to hear that silence, and to stop. After that, its pid is another process's. */
const FORMER_MS = SILENCE_MS + 35_000;

const report = (news: Report) => process.stdout.write(`\n${REPORT_MARK}${JSON.stringify(news)}\n`);
const stop = () => process.kill(process.pid, 'SIGINT');

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The database has let go of it already, but its agents may still be writing to the worktrees. */
async function outlast(pid: number): Promise<void> {
  if (pid === process.pid || !isAlive(pid)) return;
  output.note('Waiting for the worker of the last connection to stop.');
  const until = performance.now() + FORMER_MS;
  while (isAlive(pid) && performance.now() < until) await delay(100);
}

async function work({ role, home, settings, ports, formerPid }: Briefing): Promise<void> {
  if (ports.some((port) => isOpenToNetwork(port))) {
    throw new SetupError(
      'Its sshd opens forwarded ports to the whole network. Set GatewayPorts to "no" or "clientspecified" in its sshd_config.',
    );
  }
  if (formerPid) await outlast(formerPid);
  report({ pid: process.pid });
  Object.assign(givenSettings, settings, { HOME: resolve(homedir(), home.replace(/^~\//, '')), LISTEN: '127.0.0.1' });
  output.result = (value, text) => report({ joined: { value: value as object, text } });
  const { up } = await import('../../up.js');
  await up({ role, port: 0 });
}

// Nobody is left to read them, and the agents must still be stopped.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

const silence = setTimeout(stop, SILENCE_MS);
const input = createInterface(process.stdin).on('close', stop);
input.on('line', (word) => {
  silence.refresh();
  if (word === 'drain') process.kill(process.pid, 'SIGTERM');
  if (word === 'stop') stop();
});

try {
  const [briefing] = (await once(input, 'line')) as [string];
  await work(JSON.parse(briefing) as Briefing);
} catch (error) {
  process.exitCode = 1;
  if (!(error instanceof SetupError || (error instanceof Error && 'syscall' in error))) throw error;
  report({ failed: error.message });
} finally {
  clearTimeout(silence);
  input.off('close', stop);
  process.stdin.destroy();
}
