import { InvalidArgumentError, Option, type Command } from 'commander';
import { SCOPES, TIERS } from '../../fitness/metric.js';
import { MIN_SCORE } from '../../fitness/report.js';
import { DEFAULT_JOBS } from '../../fitness/run.js';
import { oneOf, repeated, wholeNumber } from '../arguments.js';
import { checkFileLengths } from '../fitness/file-length.js';
import { interruptible } from '../fitness/interruption.js';
import { STREAMS } from '../fitness/progress.js';
import { FORMATS } from '../fitness/report-text.js';
import { runFitness, type RunFlags } from '../fitness/run.js';
import { DEFAULT_BASE, releaseTrigger, reviewTrigger } from '../fitness/triggers.js';
import { validate } from '../fitness/validate.js';

const ABOUT = `
The checks are the front matter of docs/fitness/*.md, or else of fitness/*.md, in Entrix's format:

  ---
  dimension: tests
  weight: 100
  metrics:
    - name: unit
      command: npm test
      hard_gate: true
  ---`;

const ABOUT_RUN = `
Exit status: 0 passed, 1 score too low or something wrong with the files or the post, 2 hard gate or wrong usage.

With --post, it needs SLUICE_URL, and a ci token in SLUICE_TOKEN. For example:
  sluice fitness run --scope ci --post --board SHOP --commit "$BRANCH_HEAD"`;

export function addFitnessCommands(program: Command): void {
  const fitness = program
    .command('fitness')
    .description("run a repository's checks, with no server")
    .addHelpText('after', ABOUT);
  addRun(fitness);
  fitness.command('validate').description('read the files, and check that the weights total 100').action(validate);

  fitness
    .command('hook')
    .description('checks for git hooks')
    .command('file-length')
    .description('hold files to their line budgets; one that is already over may not grow')
    .argument('[file...]', 'the files to check (default: all under include_roots)')
    .option('--config <file>', 'the budgets (default: file_budgets.json in the fitness folder)')
    .option('--base <commit>', 'the commit whose lengths files may keep (default: HEAD)')
    .option('--staged-only', 'check only staged files')
    .option('--changed-only', 'check only files that differ from the base')
    .option('--overrides-only', 'check only files that have an override')
    .option('--strict-limit', 'allow nothing for a length on the base')
    .action(checkFileLengths);

  addTrigger(fitness, 'review', 'exit 3 if a trigger fires')
    .description('say whether a change needs a person to review it')
    .action(reviewTrigger);
  addTrigger(fitness, 'release', 'exit 4 if it is blocked, or 3 if it needs review')
    .description('say whether a release is blocked, or needs a person to review it')
    .requiredOption('--manifest <file>', "the release's artifacts, as JSON")
    .option('--baseline-manifest <file>', "an earlier release's, to measure growth from")
    .action(releaseTrigger);
}

function addRun(fitness: Command): void {
  const stream = new Option('--stream [what]', `what to show as it runs: ${STREAMS.join(', ')}`);
  fitness
    .command('run')
    .description('run the metrics, and score them')
    .optionsGroup('Which metrics:')
    .option('--tier <tier>', `this tier and the faster ones: ${TIERS.join(', ')}`, oneOf(TIERS))
    .option('--scope <scope>', `only this scope: ${SCOPES.join(', ')}`, oneOf(SCOPES), 'local')
    .option('--dimension <name>', 'only this dimension; repeat for more', repeated)
    .option('--metric <name>', 'only this metric; repeat for more', repeated)
    .option('--changed-only', 'only those that the changes since the base concern')
    .option('--files <path...>', 'only those that these files concern')
    .optionsGroup('How they are run and judged:')
    .option('--base <commit>', 'what changes and budgets are measured from (default: HEAD)')
    .option('--baseline <report>', "take the base's values from this report, and do not measure them")
    .option('--min-score <score>', 'the lowest score that passes', score, MIN_SCORE)
    .option('--parallel', 'run metrics together, except those marked serial')
    .option('--jobs <n>', 'the most that run together', wholeNumber(1, 256), DEFAULT_JOBS)
    .option('--dry-run', 'show what would run')
    .optionsGroup('What is shown and sent:')
    .option('--output <file>', 'save the JSON report; - is the same as --json')
    .addOption(stream.argParser(oneOf(STREAMS)).preset('all').default('failures'))
    .option('--verbose', 'also show what passing metrics printed')
    .option('--format <format>', `how scores are drawn: ${FORMATS.join(', ')}`, oneOf(FORMATS), 'text')
    .addOption(new Option('--progress-refresh <rate>').hideHelp())
    .option('--post', "send the report to a Sluice server, as CI's result for HEAD")
    .option(
      '--board <key>',
      'with --post, the board, or BOARD/NAME for one of its repositories (default: SLUICE_BOARD)',
    )
    .option('--commit <sha>', 'with --post, refuse unless HEAD is this commit')
    .addHelpText('after', ABOUT_RUN)
    .action(async (flags: RunFlags, command: Command) => {
      const isForPost = flags.board !== undefined || flags.commit !== undefined;
      if (isForPost && !flags.post) command.error('error: --board and --commit need --post');
      await interruptible((signal) => runFitness(flags, signal));
    });
}

const addTrigger = (fitness: Command, kind: string, failing: string) =>
  fitness
    .command(`${kind}-trigger`)
    .argument('[file...]', 'the changed files (default: those that differ from the base, and untracked ones)')
    .option('--base <commit>', `what the change is measured from (default: ${DEFAULT_BASE})`)
    .option('--config <file>', `the triggers (default: ${kind}-triggers.yaml in the fitness folder)`)
    .option('--fail-on-trigger', failing);

function score(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number, such as 80.');
}
