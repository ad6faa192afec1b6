import { z } from 'zod';
import type { ForgeIssue, PullRequest, Remark } from '../forge.js';
import { kindOfLineIn } from '../requests.js';
import { text } from '../text.shape.js';

/** A deleted account has no user. No login is empty, so nobody's rights are taken for its own. */
const login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? '');
const end = z.object({ ref: z.string(), sha: z.string(), repo: z.object({ id: z.number() }).nullable() });

export const Repository = z.object({
  html_url: z.string(),
  clone_url: z.string(),
  private: z.boolean(),
  archived: z.boolean(),
  permissions: z.object({ push: z.boolean() }).optional(),
});

export const Pull = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.enum(['open', 'closed']),
  head: end,
  base: end,
  title: z.string(),
  body: text,
  updated_at: z.string(),
  merged_at: z.string().nullable(),
  merge_commit_sha: z.string().nullable(),
  merged_by: login,
});

export const requestOf = (pull: z.infer<typeof Pull>): PullRequest => ({
  number: pull.number,
  url: pull.html_url,
  state: pull.merged_at ? 'merged' : pull.state,
  branch: pull.head.ref,
  head: pull.head.sha,
  base: pull.base.ref,
  title: pull.title,
  body: pull.body,
  updatedAt: pull.updated_at,
  // Until it is merged, merge_commit_sha names a trial merge.
  merge: pull.merged_at ? { commit: pull.merge_commit_sha ?? pull.head.sha, by: pull.merged_by || null } : null,
});

const Comment = z.object({ id: z.number(), user: login, body: text, created_at: z.string() });
const line = z.number().nullish();

export const IssueComment = Comment.transform(({ id, user, body, created_at }): Remark => ({
  id: `comment:${id}`,
  author: user,
  kind: 'comment',
  text: body,
  path: null,
  line: null,
  at: created_at,
}));
export const LineComment = Comment.extend({
  pull_request_review_id: z.number().nullable(),
  path: z.string(),
  line,
  original_line: line,
});
export const Review = z.object({ id: z.number(), user: login, body: text, state: z.string(), submitted_at: text });

const VERDICTS: Partial<Record<string, Remark['kind']>> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes_requested',
  COMMENTED: 'comment',
};

/** A pending or dismissed review says nothing, and neither do its line comments. */
export function reviewRemarks(reviews: z.infer<typeof Review>[], lines: z.infer<typeof LineComment>[]): Remark[] {
  const byId = new Map(reviews.map((review) => [review.id, review]));
  const verdicts = reviews.flatMap(({ id, user, body, state, submitted_at }): Remark[] => {
    const kind = VERDICTS[state];
    // GitHub wraps each lone line comment in an empty review.
    if (!kind || (kind === 'comment' && body === '')) return [];
    return [{ id: `review:${id}`, author: user, kind, text: body, path: null, line: null, at: submitted_at }];
  });
  const onLines = lines.flatMap(({ id, user, body, path, ...comment }): Remark[] => {
    const review = byId.get(comment.pull_request_review_id ?? 0);
    if (review && !VERDICTS[review.state]) return [];
    // It was written earlier, but nobody could read it until its review was submitted.
    const at = review?.submitted_at || comment.created_at;
    const line = comment.line ?? comment.original_line ?? null;
    return [
      {
        id: `line:${id}`,
        author: user,
        kind: kindOfLineIn(review && VERDICTS[review.state]),
        text: body,
        path,
        line,
        at,
      },
    ];
  });
  return [...verdicts, ...onLines];
}

/** Null for a pull request, which GitHub lists among the issues. */
export const Issue = z
  .object({
    number: z.number(),
    html_url: z.string(),
    state: z.enum(['open', 'closed']),
    title: z.string(),
    body: text,
    labels: z.array(z.string().or(z.object({ name: text }).transform(({ name }) => name))),
    user: login,
    pull_request: z.object({}).nullish(),
  })
  .transform(({ html_url, user, pull_request, ...issue }): ForgeIssue | null =>
    pull_request ? null : { ...issue, url: html_url, author: user },
  );
