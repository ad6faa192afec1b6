import { groupBy, maxBy, uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { tail } from '../../../protocol/text.js';
import { refusedWith } from '../api-errors.js';
import type { Api } from '../api.js';
import type { ForgeCheck } from '../forge.js';
import { text } from './shapes.js';

type State = ForgeCheck['state'];

const ACTIONS = 'github-actions';
const LONGEST_REPORT = 64 * 1024;
const CONCLUSIONS: Partial<Record<string, State>> = {
  success: 'passed',
  neutral: 'passed',
  skipped: 'passed',
  cancelled: 'cancelled',
  stale: 'cancelled',
  // It waits for a person on the forge, and no change to the code would mend it.
  action_required: 'pending',
};
const STATUSES: Partial<Record<string, State>> = { success: 'passed', pending: 'pending' };
const BEST_FIRST: State[] = ['passed', 'cancelled', 'pending', 'failed'];

const Run = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: text,
  completed_at: text,
  html_url: z.string().nullable(),
  output: z.object({ title: text, summary: text, text }),
  app: z.object({ slug: text }).nullable(),
  check_suite: z.object({ id: z.number() }).nullable(),
});
type Run = z.infer<typeof Run>;

const Status = z
  .object({ id: z.number(), context: z.string(), state: z.string(), description: text, target_url: text })
  .transform((status): ForgeCheck => ({
    id: `status:${status.id}`,
    name: status.context,
    state: STATUSES[status.state] ?? 'failed',
    summary: status.description,
    url: status.target_url || null,
  }));

const WorkflowRun = z.object({ workflow_id: z.number(), check_suite_id: z.number().optional() });

const checkOf = (run: Run): ForgeCheck => ({
  // An app may finish one run twice. A job of GitHub Actions has the id of its check run.
  id: `${run.app?.slug === ACTIONS ? 'job' : 'run'}:${run.id}:${run.completed_at}`,
  name: run.name,
  state: run.status === 'completed' ? (CONCLUSIONS[run.conclusion] ?? 'failed') : 'pending',
  summary: run.output.title || (run.conclusion || run.status).replaceAll('_', ' '),
  url: run.html_url,
});

/** A commit's check runs and statuses. */
export class GitHubChecks {
  constructor(
    private readonly api: Api,
    private readonly repository: string,
  ) {}

  /** A result replaces earlier ones from the same source. Where two sources use one name, the worse result stands. */
  async of(commit: string): Promise<ForgeCheck[]> {
    const path = `${this.repository}/commits/${commit}`;
    const runs = await this.api.list(`${path}/check-runs`, Run, { filter: 'latest' }, 'check_runs');
    const statuses = await this.api.list(`${path}/status`, Status, {}, 'statuses');
    const sourceOf = await this.sourcesOf(runs, commit);
    const newestFirst = runs.toSorted((one, other) => other.id - one.id);
    const newest = uniqBy(newestFirst, (run) => `${sourceOf(run)} ${run.name}`).map(checkOf);
    const namesakes = Object.values(groupBy([...newest, ...statuses], ({ name }) => `named ${name}`));
    return namesakes.flatMap((checks) => maxBy(checks, ({ state }) => BEST_FIRST.indexOf(state)) ?? []);
  }

  /** A job's log, or else the report that the check's app wrote. */
  async logOf(check: ForgeCheck): Promise<string | null> {
    const [kind, id] = check.id.split(':');
    if (kind === 'status') return null;
    const log = kind === 'job' && (await this.api.log(`${this.repository}/actions/jobs/${id}/logs`).catch(ifForbidden));
    if (log) return log.replace(/^\d{4}-\d\d-\d\dT[\d:.]+Z ?/gm, '');
    const run = await this.api.find(`${this.repository}/check-runs/${id}`, Run);
    return (run && tail(`${run.output.summary}\n\n${run.output.text}`.trim(), LONGEST_REPORT)) || null;
  }

  /** Each run of a workflow is a new suite, so only the workflow tells a second try from another's job of that name. */
  private async sourcesOf(runs: Run[], commit: string): Promise<(run: Run) => string> {
    const jobs = runs.filter((run) => run.app?.slug === ACTIONS);
    const hasNamesakes = new Set(jobs.map(({ name }) => name)).size < jobs.length;
    const path = `${this.repository}/actions/runs`;
    const workflowRuns = hasNamesakes
      ? await this.api.list(path, WorkflowRun, { head_sha: commit }, 'workflow_runs').catch(ifForbidden)
      : null;
    const workflows = new Map(workflowRuns?.map((run) => [run.check_suite_id, run.workflow_id]));
    return ({ check_suite: suite }) =>
      suite && workflows.has(suite.id) ? `workflow:${workflows.get(suite.id)}` : `suite:${suite?.id}`;
  }
}

/** Reading Actions is a permission that a credential may go without. */
function ifForbidden(error: unknown): null {
  if (refusedWith(error, 403)) return null;
  throw error;
}
