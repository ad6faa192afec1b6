import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import which from 'which';
import { look } from '../../infra/executors/sandbox/paths.js';
import { resumeCommand } from '../../infra/sessions/resume-command.js';
import { shellLine, shellWord } from '../../protocol/shell-word.js';
import { Failure, output } from '../output.js';
import { noSession, sessionNamed } from './choosing.js';
import { listSessions, type ListedSession } from './listing.js';

interface Options {
  agent?: string;
  cwd?: string;
  print?: true;
}

export interface Resumption {
  command: string[];
  cwd: string;
}

export async function resumeSession(typed: string, more: string[], options: Options): Promise<void> {
  const session = sessionNamed(typed, options.agent, (await listSessions()).sessions);
  if (!session) throw noSession(typed);
  const { command: own, cwd } = resumptionOf(session, options.cwd);
  const command = [...own, ...more];
  if (options.print) {
    output.result({ command, cwd }, `cd ${shellWord(cwd)} && ${shellLine(command)}`);
    return;
  }
  if (session.state === 'working' || session.state === 'needs_approval') {
    output.note('It was last heard of at work, so it may still be open in another terminal.');
  }
  const status = await runOnTerminal({ command, cwd });
  if (output.json) output.result({ command, cwd, status }, '');
  process.exitCode = status;
}

/** What to run and where. It fails with the reason, if this machine cannot resume it. */
export function resumptionOf({ agent, id, cwd: began, isHere, machine }: ListedSession, folder?: string): Resumption {
  if (!isHere) {
    const where = machine ? ` It was reported from ${machine}.` : '';
    throw new Failure('not_found', `${id} is in no store of ${agent} on this machine.${where}`);
  }
  const command = resumeCommand(agent, id);
  if (!command) {
    const why = 'its tool declares no command for that, or its id is not safe to pass as an argument';
    throw new Failure('invalid', `${id} cannot be resumed: ${why}.`);
  }
  const cwd = folder === undefined ? began : resolve(folder);
  if (!cwd) throw new Failure('not_found', `${agent} does not say where ${id} ran. Name its folder with --cwd.`);
  if (!look(cwd)?.isDirectory()) {
    throw new Failure('not_found', `The folder ${cwd} is gone. Make it again, or name another with --cwd.`);
  }
  return { command, cwd };
}

/** Gives the terminal to the tool until it ends, and returns its exit status as a shell would give it. */
export async function runOnTerminal({ command: [name = '', ...args], cwd }: Resumption): Promise<number> {
  const program = which.sync(name, { nothrow: true });
  if (!program) throw new Failure('unavailable', `${name} is not on PATH. Install it, to resume its sessions.`);
  const stdio = [0, output.json ? 2 : 1, 2];
  const child = spawn(resolve(program), args, { cwd, stdio, env: { ...process.env, PWD: cwd } });

  // The terminal sends the first two to the tool as well, which decides what they mean.
  const pass = (signal: NodeJS.Signals) => signal !== 'SIGINT' && signal !== 'SIGQUIT' && child.kill(signal);
  const signals = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;
  for (const signal of signals) process.on(signal, pass);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } finally {
    for (const signal of signals) process.off(signal, pass);
  }
}
