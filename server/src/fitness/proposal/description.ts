import type { Mask } from '../../protocol/secrets.js';
import { list } from '../../protocol/text.js';
import { CONFIG_PATH } from '../config.js';
import { metricsOf } from '../dimension.js';
import { resultsOf } from '../report.js';
import { inScope } from '../selection.js';
import { summarize } from '../summary.js';
import type { Proposal } from './propose.js';
import type { Trial } from './trial.js';

const SHOWN_LINES = 20;

export interface Step {
  name: string;
  command: string;
  /** Its failure alone blocks a card. */
  hard: boolean;
  result?: { state: string; passed: boolean; ms: number; output: string };
}

type Rules = Pick<Proposal, 'config' | 'dimensions'>;

/** The proposal, how its trial went, and what to do about a failure. `trial` is null if it was not tried. */
export function describeProposal(proposal: Proposal, trial: Trial | null): string {
  const steps = stepsOf(proposal, trial).map((step) =>
    step.hard ? { ...step, name: `${step.name} (hard gate)` } : step,
  );
  const failed = steps.filter(({ result }) => result && !result.passed);
  const built = trial?.report ? (trial.setup?.built ?? []) : [];
  const hasHardGate = metricsOf(proposal.dimensions).some(({ hard }) => hard);

  const paragraphs = [
    `Found ${list(proposal.stacks) || 'no known project'}. Proposed: ${list(proposal.files.map(({ path }) => path))}.`,
    table(steps),
    ...failed.map(({ name, result }) => `The end of what ${name} printed:\n${quotedEnd(result?.output ?? '')}`),
    !hasHardGate && 'No check is a hard gate. Add one that runs tests, or the checks prove little.',
    built.length > 0 && `The set-up also builds ${list(built, 3)}, so gates will run it for every commit, not once.`,
    trial ? verdictOf(trial) : 'The commands were not tried.',
    trial && failed.length > 0 && adviceFor(proposal, trial, failed),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

/** Each command with how it went, fit to be shown: secrets are hidden, and only a failure's last lines are kept. */
export const shownSteps = (rules: Rules, trial: Trial | null, mask: Mask): Step[] =>
  stepsOf(rules, trial).map(({ command, result, ...step }) => ({
    ...step,
    command: mask.text(command),
    result: result && { ...result, output: result.passed ? '' : endOf(mask.text(result.output)).join('\n') },
  }));

function stepsOf({ config, dimensions }: Rules, trial: Trial | null): Step[] {
  const results = trial?.report ? resultsOf(trial.report) : [];
  const checks = metricsOf(inScope(dimensions, 'local')).map(({ name, command, hard }, index): Step => {
    const result = results[index];
    return {
      name,
      hard,
      command,
      result: result && { ...result, ms: result.duration_ms },
    };
  });
  if (!config.setup) return checks;

  const ran = trial?.setup ?? undefined;
  const passed = ran?.outcome === 'ok';
  const result = ran && { state: passed ? 'pass' : 'fail', passed, ms: ran.durationMs, output: ran.output };
  return [{ name: 'set-up', command: config.setup, hard: false, result }, ...checks];
}

function table(steps: Step[]): string {
  const width = Math.max(...steps.map(({ name }) => name.length));
  const wasTried = steps.some(({ result }) => result);
  const outcomeOf = ({ result }: Step) =>
    result ? `${result.state.toUpperCase().padEnd(7)} ${(result.ms / 1000).toFixed(1).padStart(5)} s` : 'not run';
  return steps
    .map((step) => [wasTried && outcomeOf(step).padEnd(15), step.name.padEnd(width), step.command.replace(/\s+/g, ' ')])
    .map((cells) => `  ${cells.filter(Boolean).join('  ')}`)
    .join('\n');
}

const endOf = (output: string) => output.trimEnd().split('\n').slice(-SHOWN_LINES);

const quotedEnd = (output: string) =>
  endOf(output)
    .map((line) => `  | ${line}`.trimEnd())
    .join('\n');

function verdictOf({ passed, report }: Trial): string {
  if (!report) return 'The trial failed: the set-up did not succeed, so no check ran.';
  return `The trial ${passed ? 'passed' : 'failed'} on a clean checkout. ${summarize(report).summary}`;
}

function adviceFor({ dimensions }: Proposal, { passed, report }: Trial, failed: Step[]): string {
  const sources = list(dimensions.map(({ source }) => source));
  const advice = [
    failed.some(({ result }) => result?.output.endsWith('Exit code 127.')) &&
      'A program was not found. Install it where Sluice runs, or declare it as a dependency.',
    report
      ? `Fix what fails, or correct the command in ${sources}.`
      : `Fix the cause, or correct \`setup\` in ${CONFIG_PATH}.`,
    !passed && 'No card can pass its checks until the base branch does.',
  ];
  return advice.filter(Boolean).join('\n');
}
