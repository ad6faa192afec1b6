import { resolve } from 'node:path';
import { Refusal } from '../protocol/refusal.js';
import { captureValue } from './budget.js';
import { recordCommand, withLastLine, type CommandOptions } from './commands/command.js';
import { MAX_OUTPUT_MB } from './commands/printout.js';
import type { Place } from './commands/shell.js';
import { readWrittenFile } from './commands/written-file.js';
import type { Metric } from './metric.js';
import { toRegExp } from './patterns/python-regex.js';
import { search } from './patterns/search.js';
import type { MetricResult } from './report.js';
import { countSarif } from './sarif.js';

/** What running a metric showed. A captured `value` has yet to be held to its budget. */
export type Finding = Pick<MetricResult, 'state' | 'output' | 'value' | 'failed_tests' | 'missed_budget'>;

type Listeners = Pick<CommandOptions, 'signal' | 'onOutput'>;

export async function judge(metric: Metric, place: Place, listeners: Listeners): Promise<Finding> {
  if (metric.evidenceType === 'probe') return { state: 'unknown', output: 'Graph probes are unsupported.' };
  return (metric.evidenceType === 'sarif' ? judgeSarif : judgeCommand)(metric, place, listeners);
}

async function judgeCommand(metric: Metric, place: Place, listeners: Listeners): Promise<Finding> {
  const { command, timeoutSeconds, junit } = metric;
  const { result, printout } = await recordCommand(command, place, { timeoutSeconds, junit, ...listeners });
  const { outcome, output, failedTests } = result;
  if (outcome !== 'ok') return { state: 'fail', output, ...(failedTests.length > 0 && { failed_tests: failedTests }) };
  return metric.pattern || metric.budget ? judgeText(metric, printout.all(), output) : { state: 'pass', output };
}

async function judgeSarif(metric: Metric, place: Place, listeners: Listeners): Promise<Finding> {
  const { command, timeoutSeconds } = metric;
  let log = await readWrittenFile(resolve(place.root, command.trim()), MAX_OUTPUT_MB * 1024 * 1024);
  let printed = '';
  if (log === null) {
    // Scanners exit non-zero when they find anything at all, so the exit code says nothing.
    const { result, printout } = await recordCommand(command, place, { timeoutSeconds, junit: false, ...listeners });
    if (result.outcome === 'flooded') return { state: 'fail', output: result.output };
    if (result.outcome === 'timed_out') return { state: 'unknown', output: result.output };
    [log, printed] = [printout.stdout(), result.output];
  }

  const counts = countSarif(log);
  if (counts instanceof Refusal) {
    return { state: 'unknown', output: withLastLine(printed, `No SARIF could be read: ${counts.message}.`) };
  }
  const { errors, summary } = counts;
  const hasOwnRule = metric.pattern || metric.budget;
  return hasOwnRule ? judgeText(metric, summary, summary) : { state: errors > 0 ? 'fail' : 'pass', output: summary };
}

async function judgeText({ pattern, budget }: Metric, text: string, output: string): Promise<Finding> {
  if (pattern) {
    const found = await search(toRegExp(pattern), text);
    const fail = (why: string): Finding => ({ state: 'fail', output: withLastLine(output, why) });
    if (found instanceof Refusal) return fail(`Gave up on the pattern ${pattern}: ${found.message}.`);
    if (!found) return fail(`The output does not match ${pattern}.`);
  }
  if (!budget) return { state: 'pass', output };

  const value = await captureValue(budget, text);
  return value instanceof Refusal
    ? { state: 'fail', output, missed_budget: `no number was captured: ${value.message}` }
    : { state: 'pass', output, value };
}
