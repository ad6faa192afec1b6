import { existsSync } from 'node:fs';
import { cp, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { comparesWithBase } from '../../fitness/budget.js';
import { runSetup } from '../../fitness/commands/setup.js';
import { CONFIG_PATH, readConfig } from '../../fitness/config.js';
import { metricsOf, type Dimension } from '../../fitness/dimension.js';
import { readReport } from '../../fitness/posted-report.js';
import type { FitnessReport } from '../../fitness/report.js';
import { runDimensions, type RunOptions } from '../../fitness/run.js';
import { keepMetrics } from '../../fitness/selection.js';
import { parseJson } from '../../protocol/documents/json.js';
import { Refusal, unavailable } from '../../protocol/refusal.js';
import { short } from '../../protocol/text.js';
import { readText } from '../arguments.js';
import { Failure, output } from '../output.js';
import type { Checkout } from './checkout.js';
import { localPlace } from './local-place.js';
import { quoted } from './progress.js';
import { isFile, orFail, readGenerated } from './project.js';

export function readBaseline(path: string): FitnessReport {
  const report = readReport(orFail(parseJson(readGenerated(path), path)).value);
  if (report instanceof Refusal) throw new Failure('invalid', `${path} is no baseline: ${report.message}`);
  return report;
}

/** Runs the metrics on a temporary checkout of the base. It is refused if that cannot be set up. */
export async function measureBase(
  checkout: Checkout,
  commit: string,
  dimensions: Dimension[],
  options: Pick<RunOptions, 'parallel' | 'jobs' | 'signal'>,
): Promise<FitnessReport | Refusal> {
  const configPath = join(checkout.root, CONFIG_PATH);
  const config = orFail(readConfig(isFile(configPath) ? await readText(configPath) : ''));
  output.say(`Measuring the base, ${short(commit)}.`);

  const folder = await realpath(await mkdtemp(join(tmpdir(), 'sluice-base-')));
  try {
    const { root, env } = checkout.copyAt(commit, folder);
    if (!existsSync(root)) return unavailable('it does not have this project');
    for (const path of config.copy.filter((one) => existsSync(join(checkout.root, one)))) {
      await cp(join(checkout.root, path), join(root, path), { recursive: true, force: false, verbatimSymlinks: true });
    }

    const place = localPlace(root, env);
    if (config.setup) {
      const setup = await runSetup(config, place, options.signal);
      if (setup.outcome !== 'ok') return unavailable(`its set-up failed:\n${quoted(setup.output)}`);
    }
    return await runDimensions(upToLastComparison(dimensions), place, {
      ...options,
      base: 'self',
      onResult(metric, { state, value, missed_budget = 'it failed', output: printed }) {
        if (!comparesWithBase(metric) || value !== undefined || state === 'waived') return;
        output.say(`On the base, ${metric.name} has no value: ${missed_budget}\n${quoted(printed)}`);
      },
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The earlier metrics run too, because one of them may build what a later one measures. */
function upToLastComparison(dimensions: Dimension[]): Dimension[] {
  const metrics = metricsOf(dimensions);
  const needed = new Set(metrics.slice(0, metrics.findLastIndex(comparesWithBase) + 1));
  return keepMetrics(dimensions, (metric) => needed.has(metric));
}
