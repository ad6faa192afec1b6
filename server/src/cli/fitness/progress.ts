import type { Metric } from '../../fitness/metric.js';
import type { MetricResult } from '../../fitness/report.js';
import type { RunOptions } from '../../fitness/run.js';
import { oneLine } from '../../protocol/text.js';
import { output } from '../output.js';

export const STREAMS = ['off', 'failures', 'all'] as const;

export interface Verbosity {
  stream: (typeof STREAMS)[number];
  verbose?: boolean;
}

/** A line that never ends is shown in pieces of about this size, and not held. */
const LONGEST_HELD = 8_000;

/** With a mark before each line, so that a command's words cannot pass for Sluice's, or for a CI runner's commands. */
export const quoted = (text: string, mark = '  |') =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => `${mark} ${line}`.trimEnd())
    .join('\n');

function headline({ state, name, hard_gate, duration_ms, value, missed_budget }: MetricResult): string {
  const notes = [hard_gate && 'hard gate', missed_budget ?? value?.toString(), `${(duration_ms / 1000).toFixed(1)} s`];
  return `${state.toUpperCase().padEnd(7)} ${oneLine(name)} (${notes.filter(Boolean).join(', ')})`;
}

/** A result, and what it printed if it did not simply pass. */
export function account(result: MetricResult, verbose = false): string {
  const isWorthShowing = (verbose || result.state !== 'pass') && result.output.trim() !== '';
  return isWorthShowing ? `${headline(result)}\n${quoted(result.output)}` : headline(result);
}

/** The listeners that tell of a run as it goes. */
export function progress({ stream, verbose }: Verbosity): Pick<RunOptions, 'onStart' | 'onOutput' | 'onResult'> {
  if (stream === 'off') return {};
  const onStart = ({ name }: Metric) => output.say(`${'start'.padEnd(7)} ${oneLine(name)}`);
  if (stream === 'failures') return { onStart, onResult: (_, result) => output.say(account(result, verbose)) };

  const unfinished = new Map<Metric, string>();
  const show = ({ name }: Metric, text: string) => output.say(quoted(text, `  ${oneLine(name)} |`));
  return {
    onStart,
    onOutput(metric, text) {
      const held = (unfinished.get(metric) ?? '') + text;
      const lineEnd = held.lastIndexOf('\n') + 1;
      const cut = held.length - lineEnd > LONGEST_HELD ? held.length : lineEnd;
      if (cut > 0) show(metric, held.slice(0, cut));
      unfinished.set(metric, held.slice(cut));
    },
    onResult(metric, result) {
      const rest = unfinished.get(metric);
      if (rest) show(metric, rest);
      // Its output has been shown, except for the last line, which says why it did not pass.
      const why = result.state === 'pass' || result.missed_budget ? '' : result.output.trimEnd().split('\n').at(-1);
      output.say(why ? `${headline(result)}: ${why}` : headline(result));
    },
  };
}
