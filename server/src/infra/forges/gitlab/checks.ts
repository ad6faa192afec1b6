import { uniqBy } from 'es-toolkit';
import { z } from 'zod';
import type { Api } from '../api.js';
import type { ForgeCheck } from '../forge.js';
import { text } from '../text.shape.js';
import { MergeRequest } from './shapes.js';

const Status = z.object({
  id: z.number(),
  name: z.string(),
  status: z.string(),
  allow_failure: z.boolean().nullish(),
  description: text,
  target_url: text,
  pipeline_id: z.number().nullish(),
});
type Status = z.infer<typeof Status>;

const Commit = z.object({ parent_ids: z.array(z.string()) });

/** What each status means for a job that must pass. Any other is on its way. */
const ENDS: Partial<Record<string, ForgeCheck['state']>> = {
  success: 'passed',
  skipped: 'passed',
  failed: 'failed',
  canceled: 'cancelled',
  canceling: 'cancelled',
  manual: 'pending',
};

function stateOf({ status, allow_failure }: Status): ForgeCheck['state'] {
  const end = ENDS[status];
  return end && allow_failure ? 'passed' : (end ?? 'pending');
}

/** The jobs of a commit's pipelines and its external statuses, which GitLab keeps in one list under one run of ids. */
export class GitLabChecks {
  constructor(
    private readonly api: Api,
    private readonly project: string,
    private readonly webUrl: string,
  ) {}

  async of(commit: string): Promise<ForgeCheck[]> {
    const statuses: Status[] = [];
    for (const tested of [commit, ...(await this.mergedResultsOf(commit))]) {
      statuses.push(...(await this.api.list(`${this.project}/repository/commits/${tested}/statuses`, Status)));
    }
    const newestFirst = statuses.toSorted((one, other) => other.id - one.id);
    return uniqBy(newestFirst, ({ name }) => name).map((status) => ({
      // A status keeps its id from pending to its end.
      id: `${status.id}:${status.status}`,
      name: status.name,
      state: stateOf(status),
      summary: status.description || status.status.replaceAll('_', ' '),
      url: status.target_url || (status.pipeline_id ? `${this.webUrl}/-/pipelines/${status.pipeline_id}` : null),
    }));
  }

  async logOf(check: ForgeCheck): Promise<string | null> {
    const log = await this.api.log(`${this.project}/jobs/${parseInt(check.id)}/trace`);
    return log?.replace(/section_(start|end):\d+:[\w.-]+(\[[\w=,]*\])?\n?/g, '').trim() || null;
  }

  /** A merged results pipeline runs on a trial merge of the commit, and is not listed under the commit itself. */
  private async mergedResultsOf(commit: string): Promise<string[]> {
    const requests = await this.api.list(`${this.project}/repository/commits/${commit}/merge_requests`, MergeRequest);
    const request = requests.find(({ state, sha }) => state === 'opened' && sha === commit);
    if (!request) return [];
    const { head_pipeline } = await this.api.get(`${this.project}/merge_requests/${request.iid}`, MergeRequest);
    if (!head_pipeline || head_pipeline.sha === commit) return [];
    // Just after a push, the head pipeline is still the last commit's.
    const trial = await this.api.find(`${this.project}/repository/commits/${head_pipeline.sha}`, Commit);
    return trial?.parent_ids[1] === commit ? [head_pipeline.sha] : [];
  }
}
