import { setMaxListeners } from 'node:events';
import { constants } from 'node:os';
import { Failure, output } from '../output.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Commands run in process groups of their own, which a Ctrl-C does not reach. So it aborts `work`, which ends them. */
export async function interruptible(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const interruption = new AbortController();
  setMaxListeners(0, interruption.signal);
  const interrupt = (name: NodeJS.Signals) => interruption.abort(name);
  for (const name of SIGNALS) process.on(name, interrupt);
  try {
    await work(interruption.signal);
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    const name = interruption.signal.reason as NodeJS.Signals;
    output.failure(new Failure('interrupted', `Stopped by ${name}.`));
    process.exitCode = 128 + constants.signals[name];
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
