import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { Failure, output } from '../output.js';
import { BEAT_MS, REPORT_MARK, type Briefing, type Report, type Word } from './far/line.js';
import type { Relay } from './relay.js';
import { Refused, SSH_FAILED, statusOf, type Ssh } from './ssh.js';

const ALLOCATED = /^Allocated port (\d+) for remote forward to (.+):-?\d+$/;
const NOT_FORWARDED = /remote port forwarding failed for listen port 0$/;

/** One ssh, with its forwarded ports and the worker at its far end. */
export class Connection {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly ports = new Map<Relay, number>();
  private failure?: Failure;

  constructor(
    private readonly ssh: Ssh,
    command: string,
    private readonly relays: Relay[],
    private readonly briefing: Omit<Briefing, 'ports'>,
    private readonly onReport: (report: Report) => void,
  ) {
    // With port 0, sshd picks a free one.
    const forwards = relays.flatMap(({ path }) => ['-R', `127.0.0.1:0:[${path}]`]);
    this.child = ssh.start(command, forwards);
    createInterface(this.child.stdout).on('line', (line) => this.hear(line));
    createInterface(this.child.stderr).on('line', (line) => this.show(line));
  }

  /** Throws unless the worker stopped in good order. */
  async ended(): Promise<void> {
    const beats = setInterval(() => this.isBriefed && this.say('beat'), BEAT_MS);
    const status = await statusOf(this.child).finally(() => clearInterval(beats));
    if (this.failure) throw this.failure;
    const { host } = this.ssh;
    if (status === SSH_FAILED) throw new Failure('unavailable', `Lost the connection to ${host}, or the worker there.`);
    if (status !== 0) throw new Failure('failed', `The worker on ${host} ended with status ${status}.`);
  }

  say(word: Word): void {
    if (this.isBriefed) this.child.stdin.write(`${word}\n`);
    else this.cut();
  }

  /** The worker then stops by itself. */
  cut(): void {
    this.child.kill();
  }

  private get isBriefed(): boolean {
    return this.ports.size === this.relays.length;
  }

  private hear(line: string): void {
    if (line.startsWith(REPORT_MARK)) {
      const report = JSON.parse(line.slice(REPORT_MARK.length)) as Report;
      if (report.failed) this.failure = new Failure('unavailable', `${this.ssh.host}: ${report.failed}`);
      this.onReport(report);
    } else if (line) {
      output.note(line);
    }
  }

  /** The worker's log, and what ssh itself has to say. */
  private show(line: string): void {
    const [, port, path] = ALLOCATED.exec(line) ?? [];
    const relay = this.relays.find((one) => one.path === path && !this.ports.has(one));
    if (relay) {
      this.forwarded(relay, Number(port));
    } else if (!this.isBriefed && NOT_FORWARDED.test(line)) {
      this.failure = new Refused(
        `${this.ssh.host} forwards no ports, and a worker needs two. Allow them with AllowTcpForwarding in its sshd_config, and for your key in authorized_keys.`,
      );
      this.cut();
    } else {
      output.note(line);
    }
  }

  private forwarded(relay: Relay, port: number): void {
    this.ports.set(relay, port);
    if (!this.isBriefed) return;
    const settings = { ...this.briefing.settings };
    for (const [{ service }, at] of this.ports) settings[service.setting] = service.urlAt(at);
    const briefing: Briefing = { ...this.briefing, settings, ports: [...this.ports.values()] };
    this.child.stdin.write(`${JSON.stringify(briefing)}\n`);
  }
}
