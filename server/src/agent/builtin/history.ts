import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { RequestError } from '@agentclientprotocol/sdk';
import { callsIn, resultOf, type Message } from './messages.js';

const KEPT_MS = 30 * 24 * 60 * 60_000;
const INTERRUPTED = 'The agent was stopped during this call. It may or may not have had its effect.';

/** `usd` is what the session had cost by then. */
interface Line {
  message: Message;
  usd: number;
}

const folder = () => join(process.env.XDG_STATE_HOME ?? join(homedir(), '.local/state'), 'sluice-agent');
const fileOf = (id: string) => join(folder(), `${id}.jsonl`);

/** The messages that the model is sent. Each is on the disk before the next step begins. */
export class History {
  private constructor(
    readonly id: string,
    public messages: readonly Message[],
    public usd: number,
  ) {}

  static begin(id: string): History {
    mkdirSync(folder(), { recursive: true, mode: 0o700 });
    for (const path of readdirSync(folder()).map((name) => join(folder(), name))) {
      const changedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (changedAt < Date.now() - KEPT_MS) rmSync(path, { force: true, recursive: true });
    }
    return new History(id, [], 0);
  }

  static resume(id: string): History {
    if (!/^[\w-]+$/.test(id) || !existsSync(fileOf(id))) throw RequestError.resourceNotFound(id);
    // What follows the last line's end is a write that was cut short.
    const written = readFileSync(fileOf(id), 'utf8').split('\n').slice(0, -1);
    const lines = written.map((line) => JSON.parse(line) as Line);
    const messages = lines.map(({ message }) => message);
    const open = messages.slice(-1).flatMap(callsIn);
    if (open.length > 0)
      messages.push({ role: 'tool', content: open.map((call) => resultOf(call, INTERRUPTED, true)) });
    const history = new History(id, [], lines.at(-1)?.usd ?? 0);
    history.replace(messages);
    return history;
  }

  add(...messages: Message[]): void {
    this.messages = [...this.messages, ...messages];
    appendFileSync(fileOf(this.id), this.linesOf(messages), { mode: 0o600 });
  }

  replace(messages: readonly Message[]): void {
    this.messages = messages;
    writeFileSync(`${fileOf(this.id)}.new`, this.linesOf(messages), { mode: 0o600 });
    renameSync(`${fileOf(this.id)}.new`, fileOf(this.id));
  }

  private linesOf(messages: readonly Message[]): string {
    return messages.map((message) => `${JSON.stringify({ message, usd: this.usd } satisfies Line)}\n`).join('');
  }
}
