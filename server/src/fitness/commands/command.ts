import { MAX_OUTPUT_MB, Printout } from './printout.js';
import type { Place } from './shell.js';

export interface CommandOptions {
  timeoutSeconds: number;
  /** Globs for the JUnit XML that it writes. With none, reports are looked for. With `false`, none is read. */
  junit?: readonly string[] | false;
  /** When it aborts, the command is ended and the call throws. */
  signal?: AbortSignal;
  /** Hears the output as it comes, raw. */
  onOutput?: (text: string) => void;
}

export interface CommandResult {
  outcome: 'ok' | 'failed' | 'timed_out' | 'flooded';
  code: number | null;
  /** The ends of what it printed, safe to show and to store. Unless it is ok, the last line says how it ended. */
  output: string;
  failedTests: string[];
  durationMs: number;
}

export async function runCommand(command: string, place: Place, options: CommandOptions): Promise<CommandResult> {
  return (await recordCommand(command, place, options)).result;
}

/** The same, and with it everything that the command printed, which is too much to keep for long. */
export async function recordCommand(command: string, { root, shell }: Place, options: CommandOptions) {
  const { timeoutSeconds, junit = [], signal, onOutput } = options;
  signal?.throwIfAborted();
  const began = Date.now();
  const printout = new Printout();
  const stopper = new AbortController();
  const stop = () => stopper.abort();

  const timer = setTimeout(stop, timeoutSeconds * 1000);
  signal?.addEventListener('abort', stop);
  const code = await shell(command, {
    stop: stopper.signal,
    onOutput(chunk, stream) {
      const text = printout.add(chunk, stream);
      if (printout.flooded) stop();
      else onOutput?.(text);
    },
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  });
  signal?.throwIfAborted();
  const durationMs = Date.now() - began;

  const outcome = printout.flooded ? 'flooded' : stopper.signal.aborted ? 'timed_out' : code === 0 ? 'ok' : 'failed';
  const ending = {
    ok: null,
    failed: code === null ? 'Ended by a signal.' : `Exit code ${code}.`,
    timed_out: `Timed out after ${timeoutSeconds} s.`,
    flooded: `Ended for printing more than ${MAX_OUTPUT_MB} MB.`,
  }[outcome];
  const output = ending ? withLastLine(printout.shown(root), ending) : printout.shown(root);

  let failedTests: string[] = [];
  if (outcome === 'failed' && junit) {
    // Only a failure pays for loading an XML parser.
    const { findFailedTests } = await import('../junit/failed-tests.js');
    failedTests = await findFailedTests({ root, globs: junit, since: began, printed: printout.all() });
  }
  const result: CommandResult = { outcome, code, output, failedTests, durationMs };
  return { result, printout };
}

export const withLastLine = (output: string, line: string) => (output.trim() ? `${output.trimEnd()}\n${line}` : line);
