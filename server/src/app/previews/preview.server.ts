import { setTimeout as delay } from 'node:timers/promises';
import { runCommand } from '../../fitness/commands/command.js';
import type { RepositoryConfig } from '../../fitness/config.js';
import { isListening } from '../../infra/executors/ports.js';
import { conflict, type Refusal } from '../../protocol/refusal.js';
import type { Mask } from '../../protocol/secrets.js';
import { clip, fenced, inert, tail } from '../../protocol/text.js';
import { SetupFailed, type Bench } from '../checks/bench.js';

const POLL_MS = 100;
const A_DAY_IN_SECONDS = 86_400;

/** More is kept than is shown, so that a secret is masked before it could be cut in two. */
const OUTPUT = { kept: 64_000, shown: 2500 };

interface Plot {
  commit: string;
  config: RepositoryConfig;
  port: number;
  mask: Mask;
  /** Makes a bench whose commands end when the signal aborts. */
  benchFor: (signal: AbortSignal) => Bench;
}

/** The preview command, in a clean checkout of one commit with its dependencies installed. */
export class PreviewServer {
  private readonly stopper = new AbortController();
  private readonly life: Promise<void>;
  private output = '';
  private launchedAt = Infinity;
  /** Why it does not serve. An error is a fault of the machine. */
  private ending?: Refusal | Error;

  constructor(
    readonly plot: Plot,
    over: AbortSignal,
  ) {
    const signal = AbortSignal.any([over, this.stopper.signal]);
    const bench = plot.benchFor(signal);
    this.life = this.serve(bench, signal)
      .catch((error: unknown) => (error instanceof SetupFailed ? this.unready(error) : (error as Error)))
      .then((ending) => {
        this.ending ??= ending;
        bench.release();
      });
  }

  /** Waits until it listens. If it never will, this says why, with what it printed. */
  async trouble(): Promise<Refusal | undefined> {
    const { port, config } = this.plot;
    while (!this.ending) {
      if (this.launchedAt < Infinity && (await isListening(port))) return undefined;
      if (Date.now() - this.launchedAt > config.previewTimeoutSeconds * 1000) {
        const what = `did not listen on $PORT (${port}) within ${config.previewTimeoutSeconds} s`;
        this.ending = this.told(`${this.name} ${what}.`, this.output);
      } else await Promise.race([this.life, delay(POLL_MS)]);
    }
    await this.stop();
    if (this.ending instanceof Error) throw this.ending;
    return this.ending;
  }

  stop(): Promise<void> {
    this.stopper.abort();
    return this.life;
  }

  private async serve(bench: Bench, signal: AbortSignal): Promise<Refusal> {
    const { config, port } = this.plot;
    const place = await bench.commit();
    // Whatever answered there would be taken for this commit.
    if (await isListening(port))
      return conflict(`Something already listens on $PORT (${port}). Stop it, and call again.`);
    this.launchedAt = Date.now();
    const onOutput = (text: string) => (this.output = tail(this.output + text, OUTPUT.kept));
    const options = { timeoutSeconds: A_DAY_IN_SECONDS, junit: false, signal, onOutput } as const;
    return this.told(`${this.name} has ended.`, (await runCommand(config.preview ?? '', place, options)).output);
  }

  private get name(): string {
    return `The preview command \`${clip(this.plot.config.preview ?? '', 200)}\``;
  }

  private unready({ onBase, result }: SetupFailed): Refusal {
    return this.told(`The set-up fails on ${onBase ? 'the base branch itself' : 'this commit'}.`, result.output);
  }

  private told(what: string, output: string): Refusal {
    const { mask } = this.plot;
    const shown = tail(mask.text(inert(output)), OUTPUT.shown).toWellFormed();
    const next = 'If the change is the cause, send the card back with this output. If not, block the card.';
    return conflict(`${mask.text(what)}\n${fenced(shown.trim() || 'It printed nothing.')}\n${next}`);
  }
}
