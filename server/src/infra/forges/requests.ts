import { refusedWith, type ForgeRefusal } from './api-errors.js';
import type { ForgeIssue, MergeOutcome, PullRequest, Remark } from './forge.js';

type Text = Pick<PullRequest, 'base' | 'title' | 'body'>;

interface Publishing {
  find(): Promise<PullRequest | undefined>;
  create(): Promise<PullRequest>;
  update(number: number): Promise<PullRequest>;
}

/** A forge refuses a second open request from one branch, so whoever loses a race finds the winner's. */
export async function publishOnce(wanted: Text, steps: Publishing): Promise<PullRequest> {
  const reword = (open: PullRequest) => (says(open, wanted) ? open : steps.update(open.number));
  const open = await steps.find();
  if (open) return reword(open);
  try {
    return await steps.create();
  } catch (error) {
    const rival = refusedWith(error, 409, 422) && (await steps.find());
    if (!rival) throw error;
    return reword(rival);
  }
}

const says = (request: Text, wanted: Text) =>
  request.base === wanted.base && request.title === wanted.title.trim() && request.body.trim() === wanted.body.trim();

/** Statuses do not tell a moved head from a conflict, or from our own merge whose answer was lost. The request does. */
export function outcomeShownBy(request: PullRequest, head: string, refusal: ForgeRefusal): MergeOutcome {
  if (request.head !== head) return { outcome: 'head_moved' };
  if (request.state === 'merged') return { outcome: 'merged' };
  return { outcome: 'refused', why: refusal.said || refusal.message };
}

interface Closing {
  issue(): Promise<ForgeIssue | null>;
  comments(): Promise<string[]>;
  close(): Promise<unknown>;
  comment(): Promise<unknown>;
}

/** The comment comes last, and shows that all is done. So a try that was cut off is finished, and none is repeated. */
export async function closeOnce(comment: string, steps: Closing): Promise<void> {
  const issue = await steps.issue();
  if (!issue || (await steps.comments()).some((text) => text.trim() === comment.trim())) return;
  if (issue.state === 'open') await steps.close();
  await steps.comment();
}

/** Whoever approves has said that their line comments need not hold up the merge. */
export const kindOfLineIn = (verdict?: Remark['kind']) => (verdict === 'approved' ? 'comment' : 'line');

export const oldestFirst = (remarks: Remark[]) =>
  remarks.toSorted((one, other) => Date.parse(one.at) - Date.parse(other.at));
