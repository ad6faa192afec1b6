import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { comparesWithBase } from '../../fitness/budget.js';
import { concernedBy, isWatched } from '../../fitness/changes.js';
import { metricsOf, type Dimension } from '../../fitness/dimension.js';
import type { FitnessReport } from '../../fitness/report.js';
import { runDimensions } from '../../fitness/run.js';
import { select, type Filters } from '../../fitness/selection.js';
import { isWaived, localDay } from '../../fitness/waiver.js';
import { Refusal } from '../../protocol/refusal.js';
import { list, short } from '../../protocol/text.js';
import { Failure, output } from '../output.js';
import { measureBase, readBaseline } from './base.js';
import { Checkout } from './checkout.js';
import { localPlace } from './local-place.js';
import { cannotPost, post, preparePost, type PostOptions } from './post.js';
import { progress, type Verbosity } from './progress.js';
import { dimensionsIn, findRoot, fromRoot, orFail } from './project.js';
import { exitCodeOf, reportText, type Format } from './report-text.js';

/** Linux refuses to start a command that has a variable of more than 128 KB. */
const MAX_VARIABLE_BYTES = 120_000;

export interface RunFlags extends Filters, Verbosity, PostOptions {
  changedOnly?: boolean;
  files?: string[];
  base?: string;
  baseline?: string;
  parallel?: boolean;
  jobs?: number;
  minScore: number;
  output?: string;
  format: Format;
  post?: boolean;
}

export async function runFitness(flags: RunFlags, signal: AbortSignal): Promise<void> {
  if (flags.output === '-') output.json = true;
  const env = { ...process.env };
  // The commands are the change's own code, and with this token they could post any result.
  if (flags.post) delete env.SLUICE_TOKEN;

  const checkout = new Checkout(findRoot(), env);
  const destination = flags.post && preparePost(checkout, flags);
  if (flags.base !== undefined) checkout.commit(flags.base);

  const selected = orFail(select(await dimensionsIn(checkout.root), flags));
  const change = changeIn(checkout, flags);
  const dimensions = change ? concernedBy(change.files, selected) : selected;

  const { parallel, jobs, minScore, dryRun } = flags;
  const report = await runDimensions(dimensions, localPlace(checkout.root, { ...env, ...change?.env }), {
    ...{ parallel, jobs, minScore, dryRun, signal },
    ...progress({ ...flags, verbose: flags.verbose || dryRun }),
    base: await baseFor(dimensions, checkout, flags, signal),
  });
  signal.throwIfAborted();

  if (!output.json) output.say(reportText(report, flags));
  if (flags.output && flags.output !== '-') save(report, flags.output);
  const posted = destination ? await post(destination, report, signal) : undefined;
  finish(report, posted);
}

/** The files that narrow the run, if any were asked for, and the variables that tell its commands of them. */
function changeIn(checkout: Checkout, { files: named, changedOnly, base = 'HEAD' }: RunFlags) {
  if (!named && !changedOnly) return null;
  const { root } = checkout;
  const files =
    named?.map((path) => fromRoot(root, path)) ?? checkout.changedSince(checkout.commit(base)).filter(isWatched);

  // Commands hand this list to linters, which a deleted file would fail.
  const listed = (named ? files : files.filter((path) => existsSync(join(root, path)))).join('\n');
  if (Buffer.byteLength(listed) > MAX_VARIABLE_BYTES) {
    output.note('Too many files changed to list them for the commands, which run as they do without --changed-only.');
    return { files, env: {} };
  }
  const env = {
    ROUTA_FITNESS_CHANGED_ONLY: '1',
    ROUTA_FITNESS_CHANGED_BASE: base,
    ROUTA_FITNESS_CHANGED_FILES: listed,
  };
  return { files, env };
}

async function baseFor(dimensions: Dimension[], checkout: Checkout, flags: RunFlags, signal: AbortSignal) {
  const { baseline, base, parallel, jobs } = flags;
  if (baseline !== undefined) return readBaseline(baseline);
  const isNeeded = metricsOf(dimensions).some((metric) => comparesWithBase(metric) && !isWaived(metric, localDay()));
  if (!isNeeded || flags.dryRun) return undefined;
  if (flags.post && base === undefined) {
    throw cannotPost('a budget would compare HEAD with itself. Name its base with --base or --baseline.');
  }
  const measured = await measureBase(checkout, checkout.commit(base ?? 'HEAD'), dimensions, { parallel, jobs, signal });
  if (!(measured instanceof Refusal)) return measured;
  output.say(`The base cannot be measured: ${measured.message}`);
  return undefined;
}

function save(report: FitnessReport, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(report, null, 2)}\n`);
}

function finish(report: FitnessReport, posted: Awaited<ReturnType<typeof post>> | undefined): void {
  process.exitCode = exitCodeOf(report) || Number(posted instanceof Failure);
  if (posted instanceof Failure) output.note(`sluice: ${posted.message}`);
  else if (posted) output.say(`Posted for ${short(posted.commit)}. Cards: ${list(posted.cards) || 'none yet'}.`);

  const delivery = posted instanceof Failure ? { error: { code: posted.code, message: posted.message } } : { posted };
  if (output.json) output.result({ ...report, ...delivery }, '');
}
