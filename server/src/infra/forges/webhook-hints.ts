import { z } from 'zod';
import type { ForgeKind, Hint } from './forge.js';

const number = z.int32().positive();
const commit = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);
const BRANCHES = 'refs/heads/';

const aboutRequest = (number: number): Hint => ({ about: 'pull_request', number });
const aboutIssue = (number: number): Hint => ({ about: 'issue', number });
const aboutCommit = (commit: string): Hint => ({ about: 'commit', commit });

const push = z
  .object({ ref: z.string().startsWith(BRANCHES).max(1000) })
  .transform(({ ref }): Hint => ({ about: 'branch', branch: ref.slice(BRANCHES.length) }));
const status = z.object({ sha: commit }).transform(({ sha }) => aboutCommit(sha));
const request = z
  .object({ pull_request: z.object({ number }) })
  .transform((it) => aboutRequest(it.pull_request.number));
const run = (field: string) =>
  z.object({ [field]: z.object({ head_sha: commit }) }).transform((it) => aboutCommit(it[field]?.head_sha ?? ''));

/** A comment on a pull request arrives as a comment on the issue of the same number. */
const requestComment = z
  .object({ issue: z.object({ number, pull_request: z.object({}) }) })
  .transform(({ issue }) => aboutRequest(issue.number));

type Readers = Record<string, z.ZodType<Hint>>;

const GITHUB: Readers = {
  push,
  status,
  check_run: run('check_run'),
  check_suite: run('check_suite'),
  pull_request: request,
  pull_request_review: request,
  pull_request_review_comment: request,
  issue_comment: requestComment,
  issues: z.object({ issue: z.object({ number }) }).transform(({ issue }) => aboutIssue(issue.number)),
};

export const GITHUB_EVENTS = Object.keys(GITHUB);

const GITEA: Readers = {
  ...GITHUB,
  pull_request_approved: request,
  pull_request_rejected: request,
  pull_request_comment: request.or(requestComment),
};

const subject = z.object({ object_attributes: z.object({ iid: number }) }).transform((it) => it.object_attributes.iid);
const note = z
  .object({ merge_request: z.object({ iid: number }) })
  .transform((it) => aboutRequest(it.merge_request.iid));

const GITLAB: Readers = {
  'Push Hook': push,
  'Job Hook': status,
  'Pipeline Hook': z.union([
    // A merged results pipeline runs on a commit that is no branch's head.
    note,
    z.object({ object_attributes: status }).transform((it) => it.object_attributes),
  ]),
  'Merge Request Hook': subject.transform(aboutRequest),
  'Note Hook': note,
  'Issue Hook': subject.transform(aboutIssue),
};

const READERS: Record<ForgeKind, Readers> = { github: GITHUB, gitlab: GITLAB, gitea: GITEA };

export function hintsIn(kind: ForgeKind, event: string, payload: unknown): Hint[] {
  const hint = Object.hasOwn(READERS[kind], event) && READERS[kind][event]?.safeParse(payload).data;
  return hint ? [hint] : [];
}
