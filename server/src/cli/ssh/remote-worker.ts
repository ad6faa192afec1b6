import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { noop, throttle } from 'es-toolkit';
import type { Role } from '../../infra/config/role.js';
import { shellWord } from '../../protocol/shell-word.js';
import { Failure, output } from '../output.js';
import { bring } from './bring.js';
import { Build, FAR_WORKER } from './build.js';
import { Connection } from './connection.js';
import type { Report } from './far/line.js';
import { Relay } from './relay.js';
import { Refused, type Ssh } from './ssh.js';
import { readTeam } from './team.js';

/** With the waits between them, about twelve minutes. */
const MAX_ATTEMPTS = 30;
const waitBefore = (attempt: number) => Math.min(2 ** (attempt - 1), 30);

/** A connection that breaks sooner counts as an attempt that failed. */
const STEADY_MS = 60_000;

/** `npx` passes on a Ctrl-C that the terminal has sent to this process too. */
const ECHO_MS = 300;

export interface RemoteOptions {
  role: Role;
  node: string;
  home?: string;
}

/** Keeps a worker running on another machine, until a signal here or its own end. */
export class RemoteWorker {
  private readonly team = readTeam();
  private readonly build = new Build();
  private readonly stopping = new AbortController();
  private connection?: Connection;
  private pid?: number;
  private hasJoined = false;
  private joinedAt = Infinity;
  private readonly steps = [
    () => this.tell('drain', 'Stopping it once its runs have ended. Ctrl-C again stops them now.'),
    () => this.tell('stop', 'Stopping it now. Its cards go on later, or on another worker.'),
    () => this.connection?.cut(),
  ];

  constructor(
    private readonly ssh: Ssh,
    private readonly options: RemoteOptions,
  ) {}

  async run(): Promise<void> {
    const stop = throttle(() => this.stop(), ECHO_MS, { edges: ['leading'] });
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
    // A terminal that has closed is no reason to cut a drain short.
    process.stderr.on('error', noop);

    const folder = mkdtempSync(join(tmpdir(), 'sluice-ssh-'));
    const relays = this.team.services.map((service) => new Relay(service, folder));
    try {
      for (const relay of relays) await relay.open();
      for (const { name } of this.team.services.filter(({ hasPassword }) => !hasPassword)) {
        output.note(`Warning: ${name} has no password, so every user and agent on ${this.ssh.host} can use it.`);
      }
      await this.keepConnected(relays);
    } finally {
      for (const relay of relays) relay.close();
      rmSync(folder, { recursive: true, force: true });
    }
  }

  private async keepConnected(relays: Relay[]): Promise<void> {
    const { signal } = this.stopping;
    for (let attempt = 1; !signal.aborted; attempt++) {
      const failure = await this.connect(relays).catch((error: unknown) => this.passing(error));
      if (!failure) return;
      if (performance.now() - this.joinedAt > STEADY_MS) attempt = 1;
      const { code, message } = failure;
      if (attempt > MAX_ATTEMPTS) throw new Failure(code, `${message} Gave up after ${MAX_ATTEMPTS} tries.`);
      output.note(`${message} Trying again in ${waitBefore(attempt)} s (${attempt} of ${MAX_ATTEMPTS}).`);
      await delay(waitBefore(attempt) * 1000, undefined, { signal }).catch(noop);
    }
  }

  /** Answers a failure that is worth another attempt, and throws any other, unless a signal cut a start short. */
  private passing(error: unknown): Failure | undefined {
    const { aborted } = this.stopping.signal;
    if (aborted && this.joinedAt === Infinity) return undefined;
    // A worker that has never joined is more likely set up wrongly than cut off.
    if (aborted || !this.hasJoined || error instanceof Refused || !(error instanceof Failure)) throw error;
    return error;
  }

  private async connect(relays: Relay[]): Promise<void> {
    const { ssh, team } = this;
    const { role, node, home = `.sluice-worker/${team.id}` } = this.options;
    this.joinedAt = Infinity;
    const folder = await bring(this.build, ssh, node, this.stopping.signal);
    this.stopping.signal.throwIfAborted();
    const command = `exec ${shellWord(node)} ${shellWord(join(folder, FAR_WORKER))}`;
    const briefing = { role, home, settings: team.settings, formerPid: this.pid };
    this.connection = new Connection(ssh, command, relays, briefing, (report) => this.hear(report));
    await this.connection.ended().finally(() => (this.connection = undefined));
  }

  private hear({ pid, joined }: Report): void {
    this.pid = pid ?? this.pid;
    if (!joined) return;
    const { host } = this.ssh;
    if (this.hasJoined) output.note(`The worker on ${host} is back.`);
    else output.result({ ...joined.value, host }, `${host}: ${joined.text}`);
    [this.hasJoined, this.joinedAt] = [true, performance.now()];
  }

  /** Each signal is less patient than the last. */
  private stop(): void {
    this.stopping.abort();
    this.steps.shift()?.();
  }

  private tell(word: 'drain' | 'stop', news: string): void {
    if (!this.connection) return;
    output.note(news);
    this.connection.say(word);
  }
}
