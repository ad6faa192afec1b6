import { uniqBy } from 'es-toolkit';
import type { z } from 'zod';
import { clipWithin } from '../../../protocol/text.js';
import { refusedWith } from '../api-errors.js';
import type { Api } from '../api.js';
import { withoutTimes } from '../bodies.js';
import type { CommitStatus, ForgeCheck } from '../forge.js';
import { Status, Work } from './shapes.js';

const STATES: Record<string, ForgeCheck['state']> = {
  pending: 'pending',
  success: 'passed',
  skipped: 'passed',
  warning: 'passed',
};

const REPORTED = { pending: 'pending', passed: 'success', failed: 'failure' };

/** Actions reports a cancelled job as a failure, and tells them apart only by these words. */
const CANCELLED = 'Has been cancelled';

/** The end of the address of an Actions job's page, and within it that of its run. */
const JOB_PAGE = /(\/actions\/runs\/\d+)\/jobs\/\d+$/;

/** On Gitea every check is a commit status, a job of its own Actions too. */
export class GiteaChecks {
  constructor(
    private readonly api: Api,
    private readonly url: string,
  ) {}

  async of(commit: string): Promise<ForgeCheck[]> {
    // The combined status holds only one page of the names, and does not say that there are more.
    const all = await this.api.list(`/commits/${commit}/statuses`, Status, { sort: 'highestindex' });
    const newestFirst = all.toSorted((one, other) => other.id - one.id);
    return uniqBy(newestFirst, ({ context }) => context).map((status) => ({
      id: `${commit}:${status.id}`,
      name: status.context,
      state: stateOf(status),
      summary: status.description,
      url: status.target_url ? (URL.parse(status.target_url, this.url)?.href ?? null) : null,
    }));
  }

  /** A status names its job only by the job's page. Forgejo lists no jobs, and Gitea lists them only to an owner. */
  async logOf({ id, url }: ForgeCheck): Promise<string | null> {
    const [jobPage, runPage] = JOB_PAGE.exec(url ?? '') ?? [];
    if (!jobPage || !runPage) return null;
    const [commit = ''] = id.split(':');
    try {
      const runs = await this.api.list('/actions/runs', Work, { head_sha: commit }, 'workflow_runs');
      const run = runs.find(({ html_url }) => html_url.endsWith(runPage));
      const jobs = run ? await this.api.list(`/actions/runs/${run.id}/jobs`, Work, {}, 'jobs') : [];
      const job = jobs.find(({ html_url }) => html_url.endsWith(jobPage));
      const log = job && (await this.api.log(`/actions/jobs/${job.id}/logs`));
      return log ? withoutTimes(log) : null;
    } catch (error) {
      if (refusedWith(error, 403, 404)) return null;
      throw error;
    }
  }

  async report(commit: string, { name, state, summary, url }: CommitStatus): Promise<void> {
    const status = { context: name, state: REPORTED[state], description: clipWithin(summary, 250), target_url: url };
    await this.api.send('POST', `/statuses/${commit}`, status);
  }
}

function stateOf({ status, description }: z.output<typeof Status>): ForgeCheck['state'] {
  return description === CANCELLED ? 'cancelled' : (STATES[status] ?? 'failed');
}
