import { omit } from 'es-toolkit';
import { CONFIG_PATH, readConfig, type RepositoryConfig } from '../../fitness/config.js';
import { metricsOf, type Dimension } from '../../fitness/dimension.js';
import { FILE_BUDGETS, readFileBudgets, type FileBudgets } from '../../fitness/file-budgets.js';
import { canFail, findFitnessFile, loadDimensions, NO_METRICS, type PolicyFiles } from '../../fitness/policy.js';
import { inScope } from '../../fitness/selection.js';
import { readReviewTriggers, REVIEW_TRIGGERS, type ReviewTriggers } from '../../fitness/triggers/review.js';
import { isWaived } from '../../fitness/waiver.js';
import { isWithin } from '../../protocol/path-containment.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { digest } from '../../protocol/text.js';

/** The name under which a gate reports the file budgets, and an admin can waive them. */
export const FILE_BUDGETS_METRIC = 'file_budgets';

/** Everything by which a base branch judges changes. */
export interface Policy {
  config: RepositoryConfig;
  /** The metrics that Sluice runs, and those that CI must. */
  local: Dimension[];
  ci: Dimension[];
  budgets: FileBudgets | null;
  triggers: ReviewTriggers | null;
  /** The day on which its waivers are judged. */
  today: string;
  lacksChecks: string | null;
  /** It changes when a check could come out otherwise, and not when the prose around the checks does. */
  digest: string;
}

/** Only a broken file is refused. A base with no checks still has a set-up and test files. */
export async function loadPolicy(files: PolicyFiles, today: string): Promise<Policy | Refusal> {
  const readIfThere = async <T>(name: string, reader: (text: string, path: string) => T) => {
    const path = findFitnessFile(files, name);
    return path === null ? null : reader(await files.read(path), path);
  };
  const [config, dimensions, budgets, triggers] = await Promise.all([
    files.paths.includes(CONFIG_PATH) ? files.read(CONFIG_PATH).then(readConfig) : readConfig(''),
    loadDimensions(files),
    readIfThere(FILE_BUDGETS, readFileBudgets),
    readIfThere(REVIEW_TRIGGERS, readReviewTriggers),
  ]);
  if (config instanceof Refusal) return config;
  if (dimensions instanceof Refusal) return dimensions;
  if (budgets instanceof Refusal) return budgets;
  if (triggers instanceof Refusal) return triggers;

  const tracked = config.copy.find((path) => files.paths.some((one) => isWithin({ path: one, folder: path })));
  if (tracked)
    return invalid(`${CONFIG_PATH} lists ${tracked} under copy, which is only for files that git does not track`);

  const [local, ci] = [inScope(dimensions, 'local'), inScope(dimensions, 'ci')];
  const waivedToday = metricsOf(local).map((metric) => isWaived(metric, today));
  const judging = [local, waivedToday, budgets, omit(config, ['concurrency', 'protected', 'preview', 'ui'])];
  const lacksChecks = whyNoChecks(local, dimensions);
  return { config, local, ci, budgets, triggers, today, lacksChecks, digest: digest(JSON.stringify(judging)) };
}

function whyNoChecks(local: Dimension[], all: Dimension[]): string | null {
  if (local.length === 0) return metricsOf(all).length > 0 ? 'no metric has the local scope' : NO_METRICS;
  return canFail(local) ? null : 'no metric is a hard gate or has a weight, so none could ever fail';
}

export const metricNamesOf = ({ local, ci, budgets }: Policy) => [
  ...metricsOf([...local, ...ci]).map(({ name }) => name),
  ...(budgets ? [FILE_BUDGETS_METRIC] : []),
];

export const commandsOf = ({ local }: Policy) => metricsOf(local).map(({ command }) => command.trim());
