// A process of its own, which nothing waits for or listens to. If it fails, the event is lost and nothing else.
import { spawnSync } from 'node:child_process';
import { fstatSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { postToLink, readLink } from '../sessions/link.js';
import { essentialsOf, isUnderRun, terminalOf, type HookInput } from './event.js';
import { CLAUDE, GEMINI } from './tools.js';
import { unsaidAfter } from './unsaid.js';

const PATIENCE_MS = 3000;

/** Codex runs every terminal's hooks in one daemon, which has the environment of the first. */
const KNOW_THEIR_TERMINAL = [CLAUDE.id, GEMINI.id];

function branchAt(cwd: string): string | undefined {
  const git = spawnSync('git', ['symbolic-ref', '--short', 'HEAD'], { cwd, encoding: 'utf8', timeout: PATIENCE_MS });
  return git.status === 0 ? git.stdout.trim() : undefined;
}

async function post(event: object): Promise<void> {
  const link = readLink();
  if (link) await postToLink(link, '/api/event', { ...event, machine: link.machine }, PATIENCE_MS);
}

async function send(agent: string, pid: number, input: HookInput): Promise<void> {
  const timestamp = typeof input.timestamp === 'string' ? input.timestamp : fstatSync(0).mtime.toISOString();
  const said = essentialsOf(input);
  await post({
    ...said,
    cli_type: agent,
    timestamp,
    git_branch: said.cwd && branchAt(said.cwd),
    term_session_id: KNOW_THEIR_TERMINAL.includes(agent) ? terminalOf(process.env) : undefined,
  });
  const unsaid = await unsaidAfter(agent, pid, input, timestamp);
  if (unsaid) await post({ ...unsaid, session_id: said.session_id, cli_type: agent });
}

// Node undoes the script's `trap`, and macOS has no `setsid`.
for (const signal of ['SIGHUP', 'SIGINT']) process.on(signal, () => undefined);
const [agent = '', pid] = process.argv.slice(2);
if (!isUnderRun()) await send(agent, Number(pid), (await json(process.stdin)) as HookInput);
