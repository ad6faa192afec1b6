import { z } from 'zod';
import type { ForgeIssue, PullRequest } from '../forge.js';

/** A deleted account has no name. */
const Login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? '');

/** Gitea writes times in its server's zone. */
const Time = z.iso.datetime({ offset: true }).transform((text) => new Date(text).toISOString());

export const User = z.object({ login: z.string() });

export const Repository = z.object({
  html_url: z.string(),
  clone_url: z.string(),
  archived: z.boolean(),
  permissions: z.object({ push: z.boolean() }),
});

const Side = z.object({ ref: z.string(), label: z.string(), sha: z.string(), repo_id: z.number() });

export const Pull = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.enum(['open', 'closed']),
  title: z.string(),
  body: z.string(),
  updated_at: Time,
  head: Side,
  base: Side,
  merged: z.boolean(),
  merge_commit_sha: z.string().nullish(),
  merged_by: Login,
});

/** What stands for the branch of a request that has none, or no longer. */
const NO_BRANCH = /^refs\/pull\//;

export const isFromOwnBranch = ({ head, base }: z.output<typeof Pull>) =>
  head.repo_id === base.repo_id && head.label !== '' && !NO_BRANCH.test(head.label);

export const pullRequestOf = ({ head, base, merged, ...pull }: z.output<typeof Pull>): PullRequest => ({
  number: pull.number,
  url: pull.html_url,
  state: merged ? 'merged' : pull.state,
  branch: NO_BRANCH.test(head.ref) ? head.label : head.ref,
  head: head.sha,
  base: base.ref,
  title: pull.title,
  body: pull.body,
  updatedAt: pull.updated_at,
  merge: merged && pull.merge_commit_sha ? { commit: pull.merge_commit_sha, by: pull.merged_by || null } : null,
});

export const Comment = z.object({ id: z.number(), user: Login, body: z.string(), created_at: Time });

/** `position` is a line of the new file, and 0 for a comment on a line that was taken out. */
export const LineComment = Comment.extend({ path: z.string(), position: z.number() });

export const Review = z.object({
  id: z.number(),
  user: Login,
  body: z.string(),
  state: z.string(),
  dismissed: z.boolean(),
  comments_count: z.number(),
  submitted_at: Time,
});

export const Status = z.object({
  /** It counts within one commit. */
  id: z.number(),
  context: z.string(),
  status: z.string(),
  description: z.string(),
  target_url: z.string(),
});

export const Issue = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.enum(['open', 'closed']),
  title: z.string(),
  body: z.string(),
  labels: z.array(z.object({ name: z.string() })).nullable(),
  user: Login,
  pull_request: z.object({}).nullish(),
});

export const issueOf = ({
  number,
  html_url,
  state,
  title,
  body,
  labels,
  user,
}: z.output<typeof Issue>): ForgeIssue => ({
  number,
  url: html_url,
  state,
  title,
  body,
  labels: (labels ?? []).map(({ name }) => name),
  author: user,
});

export const Team = z.object({ permission: z.string(), units_map: z.record(z.string(), z.string()).nullish() });

export const Hook = z.object({ id: z.number(), config: z.object({ url: z.string().optional() }) });

/** A run of Gitea Actions, or one of its jobs. */
export const Work = z.object({ id: z.number(), html_url: z.string() });
