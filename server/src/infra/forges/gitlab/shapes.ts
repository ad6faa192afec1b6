import { z } from 'zod';
import type { ForgeIssue, PullRequest, Remark } from '../forge.js';
import { text } from '../text.shape.js';

const username = z
  .object({ username: z.string() })
  .nullish()
  .transform((user) => user?.username ?? '');

export const Project = z.object({
  web_url: z.string(),
  http_url_to_repo: z.string(),
  archived: z.boolean().optional(),
});
export const User = z.object({ id: z.number(), is_admin: z.boolean().optional() });

export const MergeRequest = z.object({
  iid: z.number(),
  web_url: z.string(),
  state: z.string(),
  source_project_id: z.number().nullable(),
  target_project_id: z.number(),
  source_branch: z.string(),
  target_branch: z.string(),
  sha: text,
  title: z.string(),
  description: text,
  updated_at: z.string(),
  merge_commit_sha: text,
  squash_commit_sha: text,
  merge_user: username,
  merged_by: username,
  detailed_merge_status: text,
  head_pipeline: z.object({ sha: z.string() }).nullish(),
});
export type MergeRequest = z.infer<typeof MergeRequest>;

export function requestOf(request: MergeRequest): PullRequest {
  // A fast-forward makes no merge commit: the base moves to the squashed commit, or to the head itself.
  const commit = request.merge_commit_sha || request.squash_commit_sha || request.sha;
  const { state } = request;
  return {
    number: request.iid,
    url: request.web_url,
    // It is `locked` while it is being merged, which may yet fail.
    state: state === 'merged' || state === 'closed' ? state : 'open',
    branch: request.source_branch,
    head: request.sha,
    base: request.target_branch,
    title: request.title,
    body: request.description,
    updatedAt: request.updated_at,
    merge: state === 'merged' ? { commit, by: request.merge_user || request.merged_by || null } : null,
  };
}

const line = z.coerce.number().nullish();

export const Note = z.object({
  id: z.number(),
  author: username,
  body: text,
  created_at: z.string(),
  system: z.boolean(),
  internal: z.boolean().optional(),
  position: z.object({ new_path: text, old_path: text, new_line: line, old_line: line }).nullish(),
});
export const Reviewer = z.object({ user: username, state: z.string(), created_at: z.string() });

export const IssueNote = Note.pick({ body: true });

const VERDICTS: Partial<Record<string, { kind: Remark['kind']; note: string }>> = {
  requested_changes: { kind: 'changes_requested', note: 'requested changes' },
  approved: { kind: 'approved', note: 'approved this merge request' },
};

/** An internal note is left out, since what a card learns may end up in a public commit or description. */
export function remarksOf(notes: z.infer<typeof Note>[], reviewers: z.infer<typeof Reviewer>[]): Remark[] {
  const written = notes
    .filter(({ system, internal }) => !system && !internal)
    .map(({ id, author, body, created_at, position }): Remark => ({
      id: `note:${id}`,
      author,
      kind: position ? 'line' : 'comment',
      text: body,
      path: position ? position.new_path || position.old_path : null,
      line: position?.new_line ?? position?.old_line ?? null,
      at: created_at,
    }));
  const verdicts = reviewers.flatMap(({ user, state, created_at }): Remark[] => {
    const verdict = VERDICTS[state];
    if (!verdict) return [];
    // A reviewer's state has no time of its own. The system's note of it tells one verdict from the next.
    const note = notes.findLast(({ system, author, body }) => system && author === user && body === verdict.note);
    const [id, at] = [`${state}:${user}:${note?.id ?? ''}`, note?.created_at ?? created_at];
    return [{ id, author: user, kind: verdict.kind, text: '', path: null, line: null, at }];
  });
  return [...written, ...verdicts];
}

export const Issue = z
  .object({
    iid: z.number(),
    web_url: z.string(),
    state: z.string(),
    title: z.string(),
    description: text,
    labels: z.array(z.string()),
    author: username,
  })
  .transform((issue): ForgeIssue => ({
    number: issue.iid,
    url: issue.web_url,
    state: issue.state === 'closed' ? 'closed' : 'open',
    title: issue.title,
    body: issue.description,
    labels: issue.labels,
    author: issue.author,
  }));
