// Each tool changes state in one way that fires no hook. So the sender of the event before stays, and reads of the
// change in the tool's own files. Those are no public interface: if they change, nothing more is reported.
import { createReadStream, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { SILENCE_MS } from '../../protocol/sessions/live.js';
import { digest, jsonIn } from '../../protocol/text.js';
import { hooksFolder, type HookInput } from './event.js';
import { CLAUDE, CODEX, GEMINI } from './tools.js';

/** The event that the tool left out. `over` if there is none to wait for, and `open` if there may yet be. */
export type Verdict = 'open' | 'over' | 'PostToolUse' | 'Interrupt' | 'StopFailure' | 'SessionEnd';

type Look = () => Verdict | Promise<Verdict>;

const PAUSE_MS = 1000;
/** What a tool may have written of a turn by the time that the sender has started. */
const HEAD_START_BYTES = 1_000_000;

const ENDINGS: unknown[] = ['Stop', 'StopFailure', 'AfterAgent', 'Interrupt', 'SessionEnd'];

/**
 * A file holds the time of the one event whose sender watches this session. So senders never pile up, also where a
 * tool's files tell nothing: the next to watch, the end of the turn and `uninstall` each send the last one away.
 */
export async function unsaidAfter(agent: string, pid: number, input: HookInput, timestamp: string) {
  const file = join(hooksFolder(), `watch.${digest(`${agent} ${String(input.session_id)}`)}`);
  const watched = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  const look = lookFor(agent, pid, input, timestamp);
  if (!(look ?? ENDINGS.includes(input.hook_event_name)) || watched() > timestamp) return undefined;
  try {
    if (!look) return undefined;
    writeFileSync(file, timestamp);
    return await watch(() => (watched() === timestamp ? look() : 'over'), pid, timestamp);
  } finally {
    if (watched() <= timestamp) rmSync(file, { force: true });
  }
}

async function watch(look: Look, pid: number, timestamp: string) {
  const wasAlive = isAlive(pid);
  let last: Verdict = 'open';
  while (Date.now() - Date.parse(timestamp) < SILENCE_MS) {
    await sleep(PAUSE_MS);
    const seen = await look();
    const verdict: Verdict = seen === 'open' && wasAlive && !isAlive(pid) ? 'SessionEnd' : seen;
    // A tool writes one step as several changes, so a verdict must hold for a moment.
    if (verdict === 'open' || verdict !== last) last = verdict;
    else if (verdict === 'over') break;
    // With the request's own time, an approval yields to whatever a hook has said since.
    else
      return { hook_event_name: verdict, timestamp: verdict === 'PostToolUse' ? timestamp : new Date().toISOString() };
  }
  return undefined;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function lookFor(agent: string, pid: number, input: HookInput, since: string): Look | undefined {
  const { hook_event_name: name, transcript_path: transcript, turn_id } = input;
  if (typeof transcript !== 'string') return undefined;
  if (agent === CLAUDE.id && (name === 'PermissionRequest' || name === 'Notification'))
    return () => claudeApproval(pid, since);
  if (agent === CODEX.id && name === 'UserPromptSubmit') return following(transcript, codexFailure(turn_id));
  if (agent === GEMINI.id && name === 'BeforeAgent') return following(transcript, geminiCancel(since));
  return undefined;
}

/** Its next hook comes only when the approved command ends, which may take an hour. */
function claudeApproval(pid: number, since: string): Verdict {
  const file = join(CLAUDE.folder(), 'sessions', `${pid}.json`);
  if (!existsSync(file)) return 'over';
  const { status, statusUpdatedAt = 0 } = rowOf(readFileSync(file, 'utf8')) as {
    status?: string;
    statusUpdatedAt?: number;
  };
  if (status === 'busy') return statusUpdatedAt > Date.parse(since) ? 'PostToolUse' : 'open';
  return status === 'waiting' ? 'open' : 'over';
}

interface CodexRow {
  payload?: { type?: string; turn_id?: string; error?: unknown };
}

/** A turn that the model's API fails has no Stop. */
export const codexFailure =
  (turn: unknown) =>
  (verdict: Verdict, { payload }: CodexRow): Verdict => {
    if (!payload || payload.turn_id !== turn) return verdict;
    if (payload.type === 'task_complete') return payload.error ? 'StopFailure' : 'over';
    return payload.type === 'turn_aborted' ? 'over' : verdict;
  };

interface GeminiRow {
  type?: string;
  timestamp?: string;
  content?: string | { text?: string }[];
  toolCalls?: unknown[];
}

/** A request that is denied, and a turn that is interrupted, have no AfterAgent. */
export const geminiCancel =
  (since: string) =>
  (verdict: Verdict, { type, timestamp = '', content, toolCalls }: GeminiRow): Verdict => {
    if (timestamp < since) return verdict;
    if (type === 'info' && content === 'Request cancelled.') return 'Interrupt';
    if (type === 'user' && Array.isArray(content) && content.some((part) => part.text)) return 'open';
    // The calls that were cut short are written after the cancel.
    if (verdict === 'Interrupt') return verdict;
    if (type === 'gemini') return toolCalls ? 'open' : 'over';
    return type === 'error' ? 'over' : verdict;
  };

/** Folds a transcript's rows into a verdict, reading each once. */
function following(file: string, step: (verdict: Verdict, row: object) => Verdict): Look {
  const size = () => statSync(file, { throwIfNoEntry: false })?.size;
  let start = Math.max(0, (size() ?? 0) - HEAD_START_BYTES);
  let verdict: Verdict = 'open';
  return async () => {
    if (size() === undefined) return 'over';
    const added = await buffer(createReadStream(file, { start }));
    const whole = added.subarray(0, added.lastIndexOf('\n') + 1);
    start += whole.length;
    return (verdict = whole.toString().split('\n').map(rowOf).reduce(step, verdict));
  };
}

/** Reading may begin in the middle of a row, or of a write. */
const rowOf = (line: string): object => jsonIn(line) ?? {};
