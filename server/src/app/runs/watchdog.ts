import type { Command } from '../../protocol/commands/command.js';
import { exceedBudget, failRun } from '../../protocol/commands/failure.command.js';
import { endsInLoop, LONGEST_CYCLE } from '../../protocol/repetition.js';
import type { Mask } from '../../protocol/secrets.js';
import type { Supervision } from '../../protocol/settings/supervision.js';
import { overspend, type Budgets } from '../../protocol/spending.js';
import { clip } from '../../protocol/text.js';
import type { ToolUse } from '../../protocol/tool-use.js';
import type { Reported } from '../../protocol/usage.js';
import type { Lease } from './lease.js';

const TICK_MS = 250;

/** A longer gap between ticks was the machine's, asleep or frozen, and not the agent's. */
const LONGEST_TICK_MS = 5_000;

/** A reason to end a run, as the command that does so. */
export class Halt extends Error {
  constructor(readonly command: Command<undefined>) {
    super('The run was halted.');
  }
}

export interface Watched {
  runId: string;
  lease: Lease;
  /** Read afresh each time, so that a change of settings reaches a live run. */
  rules: () => Supervision & { budgets: Budgets };
  /** Whether the run waits for a check or a person, which stops its clocks. */
  isWaiting: () => boolean;
  mask: Mask;
  over: AbortSignal;
}

/** Keeps a run's time, and halts a turn that stalls, loops or goes over a budget. */
export class Watchdog {
  private halt?: (reason: Error) => void;
  private lastTick = 0;
  private silentMs = 0;
  private calls: string[] = [];

  constructor(private readonly watched: Watched) {}

  /** Plays a turn, unless a budget is already used up. At a `Halt`, or once the run is over, it throws at once. */
  async guard<T>(turn: () => Promise<T>): Promise<T> {
    const { lease, over } = this.watched;
    await lease.renew();
    over.throwIfAborted();
    const halt = this.overBudget();
    if (halt) throw halt;

    [this.lastTick, this.silentMs] = [performance.now(), 0];
    const timer = setInterval(this.tick, TICK_MS);
    const leave = () => this.halt?.(new Error('The run is over.'));
    over.addEventListener('abort', leave);
    try {
      return await Promise.race([turn(), new Promise<never>((_, reject) => (this.halt = reject))]);
    } finally {
      over.removeEventListener('abort', leave);
      clearInterval(timer);
      this.halt = undefined;
      this.keepTime();
    }
  }

  readonly onProgress = (): void => {
    this.silentMs = 0;
  };

  readonly onUsage = (total: Reported): void => {
    Object.assign(this.watched.lease.used, total);
  };

  readonly onUsed = ({ fingerprint, title }: ToolUse): void => {
    // Asking again for a move that is pending is how an agent waits for it.
    if (this.watched.isWaiting()) return;
    const { repeats } = this.watched.rules();
    this.calls = [...this.calls, fingerprint].slice(-repeats * LONGEST_CYCLE);
    if (!endsInLoop(this.calls, repeats)) return;
    this.fail('looping', `it made the same call ${repeats} times: ${clip(this.watched.mask.text(title), 300)}`);
  };

  private readonly tick = (): void => {
    this.keepTime();
    const { stall_minutes: limit } = this.watched.rules();
    const halt = this.overBudget();
    if (halt) this.halt?.(halt);
    else if (this.silentMs >= limit * 60_000) this.fail('stalled', `it gave no sign of work for ${limit} minutes.`);
  };

  private keepTime(): void {
    const now = performance.now();
    const worked = this.watched.isWaiting() ? 0 : Math.min(now - this.lastTick, LONGEST_TICK_MS);
    this.lastTick = now;
    this.silentMs += worked;
    this.watched.lease.used.seconds += worked / 1000;
  }

  private overBudget(): Halt | undefined {
    const over = overspend(this.watched.rules().budgets, this.watched.lease.spent);
    return over && new Halt(exceedBudget(this.watched.runId, over));
  }

  private fail(kind: 'looping' | 'stalled', cause: string): void {
    this.halt?.(new Halt(failRun(this.watched.runId, { kind, cause })));
  }
}
