import { Gitlab } from '@gitbeaker/rest';

interface Scene {
  url: string;
  token: string;
  project: string;
  /** A branch that is ahead of `main`, and its commit. */
  branch: string;
  commit: string;
  job: number;
  issue: number;
  /** Has people review the request. */
  onOpened(number: number): Promise<void>;
}

/** Calls each route that Sluice uses, with each field that it sends, through a client that is kept against GitLab. */
export async function tour({ url, token, project, branch, commit, job, issue, onOpened }: Scene) {
  const api = new Gitlab({ host: url, token });
  const page = { perPage: 100 };
  const events = {
    pushEvents: true,
    mergeRequestsEvents: true,
    noteEvents: true,
    pipelineEvents: true,
    issuesEvents: true,
  };
  const hook = { token: 'secret', ...events };
  const text = { description: 'Proven.' };

  const self = await api.Users.showCurrentUser();
  const created = await api.MergeRequests.create(project, branch, 'main', 'Add a discount', text);
  const { iid } = created;
  await onOpened(iid);
  const added = await api.ProjectHooks.add(project, `${url}/hook`, hook);
  const status = { name: 'proof', description: 'Met', targetUrl: url };
  const merge = { sha: commit, squash: true, mergeCommitMessage: 'Merge', squashCommitMessage: 'Squash' };
  const issues = { state: 'opened', labels: 'sluice', confidential: false, sort: 'asc', ...page } as const;

  return {
    self,
    created,
    added,
    users: await api.Users.all({ username: 'lead' }),
    project: await api.Projects.show(project),
    member: await api.ProjectMembers.show(project, self.id, { includeInherited: true }),
    branch: await api.Branches.show(project, branch),
    requests: await api.MergeRequests.all({
      projectId: project,
      state: 'opened',
      sourceBranch: branch,
      sort: 'asc',
      ...page,
    }),
    edited: await api.MergeRequests.edit(project, iid, { targetBranch: 'main', title: 'Take 10% off', ...text }),
    request: await api.MergeRequests.show(project, iid),
    reviewers: await api.MergeRequests.showReviewers(project, iid),
    notes: await api.MergeRequestNotes.all(project, iid, { sort: 'asc', ...page }),
    commit: await api.Commits.show(project, commit),
    requestsOfCommit: await api.Commits.allMergeRequests(project, commit),
    posted: await api.Commits.editStatus(project, commit, 'success', status),
    statuses: await api.Commits.allStatuses(project, commit),
    log: await api.Jobs.showLog(project, job),
    merged: await api.MergeRequests.merge(project, iid, merge),
    issues: await api.Issues.all({ projectId: project, ...issues }),
    issue: await api.Issues.show(issue, { projectId: project }),
    closed: await api.Issues.edit(project, issue, { stateEvent: 'close' }),
    comment: await api.IssueNotes.create(project, issue, 'Landed.'),
    comments: await api.IssueNotes.all(project, issue, page),
    hooks: await api.ProjectHooks.all(project, page),
    changedHook: await api.ProjectHooks.edit(project, added.id, `${url}/hook`, hook),
  };
}

type Declared<T> = { [K in keyof T as string extends K ? never : K]: T[K] };

/** Some of the declared fields and no others, each of its type. The typings seldom say where GitLab sends null. */
type Part<T> = T extends (infer Item)[]
  ? Part<Item>[]
  : T extends object
    ? { [K in keyof Declared<T>]?: Part<Declared<T>[K]> | null }
    : T;

type Typed = Awaited<ReturnType<typeof tour>>;

/** GitLab sends these too. The typings leave them out, or have them only in a discussion's notes. */
type Status = Declared<Typed['posted']> & { pipeline_id: number };
type Note = Declared<Typed['notes'][number]> & {
  internal: boolean;
  position: { position_type: 'text'; new_path: string; old_path: string; new_line: number; old_line: number };
};

export type Answers = Part<
  Omit<Typed, 'posted' | 'statuses' | 'notes' | 'comments'> & {
    posted: Status;
    statuses: Status[];
    notes: Note[];
    comments: Note[];
  }
>;
