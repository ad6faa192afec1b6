import { groupBy, maxBy, uniqBy } from 'es-toolkit';
import { z } from 'zod';
import { tail } from '../../../protocol/text.js';
import { refusedWith } from '../api-errors.js';
import type { Api } from '../api.js';
import { withoutTimes } from '../bodies.js';
import type { ForgeCheck } from '../forge.js';
import { text } from '../text.shape.js';

type State = ForgeCheck['state'];

const ACTIONS = 'github-actions';
const NOT_GRANTED = 'Resource not accessible';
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

const Job = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  conclusion: text,
  completed_at: text,
  html_url: z.string().nullable(),
});

const Run = Job.extend({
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

const WorkflowRun = z.object({ id: z.number(), workflow_id: z.number(), check_suite_id: z.number().optional() });

/** A check run or a job, and the workflow or suite that it is from. */
interface Result extends z.infer<typeof Job> {
  kind: 'job' | 'run';
  source: string;
  title?: string;
}

const checkOf = (result: Result): ForgeCheck => ({
  // An app may finish one run twice. A job of GitHub Actions has the id of its check run.
  id: `${result.kind}:${result.id}:${result.completed_at}`,
  name: result.name,
  state: result.status === 'completed' ? (CONCLUSIONS[result.conclusion] ?? 'failed') : 'pending',
  summary: result.title || (result.conclusion || result.status).replaceAll('_', ' '),
  url: result.html_url,
});

/** A commit's check runs and statuses. */
export class GitHubChecks {
  /** No fine-grained token can be granted a private repository's check runs, so they are asked for only once. */
  private seesOnlyJobs = false;

  constructor(
    private readonly api: Api,
    private readonly repository: string,
    private readonly isFineGrained: boolean,
  ) {}

  /** A result replaces earlier ones from the same source. Where two sources use one name, the worse result stands. */
  async of(commit: string): Promise<ForgeCheck[]> {
    const results = (await this.checkRunsOn(commit)) ?? (await this.jobsOn(commit));
    const statuses = await this.api.list(`${this.repository}/commits/${commit}/status`, Status, {}, 'statuses');
    const newestFirst = results.toSorted((one, other) => other.id - one.id);
    const newest = uniqBy(newestFirst, ({ source, name }) => `${source} ${name}`).map(checkOf);
    const namesakes = Object.values(groupBy([...newest, ...statuses], ({ name }) => `named ${name}`));
    return namesakes.flatMap((checks) => maxBy(checks, ({ state }) => BEST_FIRST.indexOf(state)) ?? []);
  }

  /** A job's log, or else the report that the check's app wrote. */
  async logOf(check: ForgeCheck): Promise<string | null> {
    const [kind, id] = check.id.split(':');
    if (kind === 'status') return null;
    const log = kind === 'job' && (await this.api.log(`${this.repository}/actions/jobs/${id}/logs`).catch(ifForbidden));
    if (log) return withoutTimes(log);
    const run = await this.api.find(`${this.repository}/check-runs/${id}`, Run).catch(ifForbidden);
    return (run && tail(`${run.output.summary}\n\n${run.output.text}`.trim(), LONGEST_REPORT)) || null;
  }

  /** Null if the token cannot read them. */
  private async checkRunsOn(commit: string): Promise<Result[] | null> {
    if (this.seesOnlyJobs) return null;
    const path = `${this.repository}/commits/${commit}/check-runs`;
    const runs = await this.api.list(path, Run, { filter: 'latest' }, 'check_runs').catch((error: unknown) => {
      if (!this.isFineGrained || !refusedWith(error, 403) || !error.said.startsWith(NOT_GRANTED)) throw error;
      this.seesOnlyJobs = true;
      return null;
    });
    if (!runs) return null;
    const sourceOf = await this.sourcesOf(runs, commit);
    return runs.map((run) => ({
      ...run,
      kind: run.app?.slug === ACTIONS ? 'job' : 'run',
      source: sourceOf(run),
      title: run.output.title,
    }));
  }

  private async jobsOn(commit: string): Promise<Result[]> {
    const results: Result[] = [];
    for (const { id, workflow_id } of await this.workflowRunsOn(commit)) {
      // The latest attempt alone may lack the jobs that it did not run again.
      const jobs = await this.api.list(`${this.repository}/actions/runs/${id}/jobs`, Job, { filter: 'all' }, 'jobs');
      results.push(...jobs.map((job): Result => ({ ...job, kind: 'job', source: `workflow:${workflow_id}` })));
    }
    return results;
  }

  private workflowRunsOn(commit: string) {
    return this.api.list(`${this.repository}/actions/runs`, WorkflowRun, { head_sha: commit }, 'workflow_runs');
  }

  /** Each run of a workflow is a new suite, so only the workflow tells a second try from another's job of that name. */
  private async sourcesOf(runs: Run[], commit: string): Promise<(run: Run) => string> {
    const jobs = runs.filter((run) => run.app?.slug === ACTIONS);
    const hasNamesakes = new Set(jobs.map(({ name }) => name)).size < jobs.length;
    const workflowRuns = hasNamesakes ? await this.workflowRunsOn(commit).catch(ifForbidden) : null;
    const workflows = new Map(workflowRuns?.map((run) => [run.check_suite_id, run.workflow_id]));
    return ({ check_suite: suite }) =>
      suite && workflows.has(suite.id) ? `workflow:${workflows.get(suite.id)}` : `suite:${suite?.id}`;
  }
}

/** A credential may go without the permission to read Actions, or that to read check runs. */
function ifForbidden(error: unknown): null {
  if (refusedWith(error, 403)) return null;
  throw error;
}
