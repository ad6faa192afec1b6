import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { finished } from 'node:stream/promises';
import type { Command } from 'commander';
import { fitLine, SESSION_ROOM } from '../../protocol/sessions/session.js';
import { messageOf } from '../../protocol/text.js';
import { isUnderRun, SENDER } from '../hooks/event.js';
import { output } from '../output.js';
import { ensureLink } from '../sessions/connect.js';
import { readLink } from '../sessions/link.js';

/** Far inside the three hours after which a silent session is idle. It also tells a server that was down at first. */
const HEARTBEAT_MS = 5 * 60_000;
const LINKING_MS = 1000;

const FORWARDED = ['SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2'] as const;
const TYPED = ['SIGINT', 'SIGQUIT'] as const;
/** A shell stops a loop only for a command that died of the signal. Others would make Node dump its own core. */
const RAISED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'];

type Ending = [code: number, signal: null] | [code: null, signal: NodeJS.Signals];

export function addWrapCommand(program: Command): void {
  program
    .command('wrap')
    .description('run a tool that has no hooks, and show it as a session: working, then done')
    .usage('[options] -- <command...>')
    .argument('<command...>')
    .option('--title <text>', "what to call the session (default: the program's name)")
    .option('--agent <id>', "the tool to list it under (default: the program's name)")
    .action(wrap);
}

async function wrap([command = '', ...args]: string[], options: { title?: string; agent?: string }): Promise<void> {
  // Arguments may hold secrets, so none is sent.
  const { title = basename(command), agent = basename(command) } = options;
  // With a slash in it, the id is never offered to a tool to resume.
  const session = { session_id: `wrap/${randomUUID()}`, cwd: process.cwd(), task_description: title };
  const isReported = !isUnderRun() && (await isLinked());
  const report = (hook_event_name: string) =>
    isReported ? send(fitLine(agent, SESSION_ROOM.agent) || 'command', { ...session, hook_event_name }) : undefined;

  const ending = run(command, args);
  void report('UserPromptSubmit');
  const heartbeat = setInterval(() => void report('UserPromptSubmit'), HEARTBEAT_MS);
  const [code, signal] = await ending;
  clearInterval(heartbeat);
  await report('Stop');

  process.exitCode = signal === null ? code : 128 + constants.signals[signal];
  if (signal && RAISED.includes(signal)) process.removeAllListeners(signal).kill(process.pid, signal);
}

async function isLinked(): Promise<boolean> {
  try {
    return Boolean(readLink() ?? (await ensureLink(LINKING_MS)));
  } catch (error) {
    output.note(`sluice: this session is not reported. ${messageOf(error)}`);
    return false;
  }
}

async function run(command: string, args: string[]): Promise<Ending> {
  try {
    const child = spawn(command, args, { stdio: 'inherit' });
    for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
    // A terminal sends these to the command itself, and many agents take a second Ctrl-C as the order to quit.
    for (const signal of TYPED) process.on(signal, () => hasTerminal() || child.kill(signal));
    return (await once(child, 'exit')) as Ending;
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    output.note(`sluice: cannot run ${command}: ${isMissing ? 'there is no such command' : messageOf(error)}`);
    return [isMissing ? 127 : 126, null];
  }
}

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}

/** Waits only until the sender has the event, so a server that hangs delays nothing. */
async function send(agent: string, event: object): Promise<void> {
  const sender = spawn(process.execPath, [SENDER, agent], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    // It names no terminal, or the tool's own session would close this one.
    env: { ...process.env, NODE_OPTIONS: undefined, TERM_PROGRAM: undefined },
  });
  sender.unref();
  sender.stdin.end(JSON.stringify({ ...event, timestamp: new Date().toISOString() }));
  await Promise.allSettled([once(sender, 'spawn'), finished(sender.stdin)]);
}
