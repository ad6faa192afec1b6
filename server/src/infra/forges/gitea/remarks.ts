import { sortBy } from 'es-toolkit';
import type { z } from 'zod';
import type { Api } from '../api.js';
import type { Remark } from '../forge.js';
import { kindOfLineIn, oldestFirst } from '../requests.js';
import { Comment, LineComment, Review } from './shapes.js';

/** The states of a review that was submitted. The others are a draft, and a request for a review. */
const KINDS: Record<string, Remark['kind']> = {
  COMMENT: 'comment',
  APPROVED: 'approved',
  REQUEST_CHANGES: 'changes_requested',
};

const NOWHERE = { path: null, line: null };

export async function remarksOn(api: Api, number: number): Promise<Remark[]> {
  const [comments, reviews] = await Promise.all([
    api.list(`/issues/${number}/comments`, Comment),
    api.list(`/pulls/${number}/reviews`, Review),
  ]);
  const remarks = comments.map(({ id, user, body, created_at }): Remark => {
    return { id: `comment-${id}`, author: user, kind: 'comment', text: body, at: created_at, ...NOWHERE };
  });
  for (const review of reviews) remarks.push(...(await remarksIn(api, number, review)));
  return oldestFirst(remarks);
}

async function remarksIn(api: Api, number: number, review: z.output<typeof Review>): Promise<Remark[]> {
  const verdict = KINDS[review.state];
  if (!verdict) return [];
  const path = `/pulls/${number}/reviews/${review.id}/comments`;
  const lines = review.comments_count > 0 ? await api.list(path, LineComment) : [];
  const [kind, at] = [review.dismissed ? 'comment' : verdict, review.submitted_at];
  const own: Remark = { id: `review-${review.id}`, author: review.user, kind, text: review.body, at, ...NOWHERE };
  return [
    ...sortBy(lines, ['id']).map(({ id, user, body, path, position, created_at }): Remark => {
      const shownAt = created_at > at ? created_at : at;
      return {
        id: `line-${id}`,
        author: user,
        kind: kindOfLineIn(verdict),
        text: body,
        path,
        line: position || null,
        at: shownAt,
      };
    }),
    ...(kind === 'comment' && !own.text ? [] : [own]),
  ];
}
