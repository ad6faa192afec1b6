import { isShelved, type Card } from './card.js';
import { isPublished, whyFinal, type Combination, type PullRequestLink } from './delivery.js';
import type { NewsEvent } from './events.js';
import type { LineComment } from './line-comments.js';
import { short } from './text.js';
import { waiverOf } from './waiver.js';

/** One reading of a card's pull request. It tells how things stand, never what happened, so none can be missed. */
export interface News {
  number: number;
  state: PullRequestLink['state'];
  head: string;
  /** The branch that it is to be merged into, if that is not the board's base. */
  otherTarget: string | null;
  /** Set if the base holds it. It is altered if its files are not what git gives for `head` and the base before it. */
  merge?: Combination & { by: string | null; isAltered: boolean };
  push?: Push;
  /** What the forge's checks on `head` printed, if one has failed. */
  failure?: { summary: string; output: string };
  findings: ForgeFinding[];
}

/** The request's branch is not where the card last knew it to be. */
export interface Push {
  /** Where that was. Once the card knows better, this is old news. */
  from: string;
  /** `own` is a commit that the card had already. The others were made by someone else. */
  kind: 'own' | 'added' | 'forced';
  /** Why it could not become the card's branch, if it could not. */
  trouble?: string;
}

/** A remark that asks for a change, by someone who may write to the repository. */
export interface ForgeFinding {
  id: string;
  author: string;
  text: string;
  place: Pick<LineComment, 'path' | 'line' | 'blob' | 'quote'> | null;
}

/** The news that a card has acted on, so that it acts on each piece once. */
export interface Heard {
  /** The commits for whose failed checks it was sent back. */
  failures?: string[];
  findings?: string[];
  /** Someone else's commit, which the card's branch must hold before the card goes forward. */
  push?: string;
}

/** All about a card that bears on what news does to it. While this and its request stay the same, there is none. */
export function stanceOf(card: Card): string {
  const { pullRequest: link, delivery } = card;
  const isExcused = waiverOf(card, 'ci') !== undefined;
  const ofDelivery = [delivery?.commit, delivery?.order?.id, delivery?.push?.commit];
  return [link?.number, link?.state, link?.head, ...ofDelivery, isShelved(card), isExcused].join();
}

/** Whether a check on its request could send the card back, let it land, or open a lane's gate after a rerun. */
export const awaitsChecks = (card: Card) =>
  (isPublished(card) || (card.pullRequest?.state === 'open' && card.pullRequest.head === card.passedCommit)) &&
  !whyFinal(card) &&
  !isShelved(card) &&
  !waiverOf(card, 'ci');

const FAILURES_KEPT = 100;

export function afterNews({ pullRequest, heard }: Card, event: NewsEvent): Partial<Card> {
  const inLink = (change: Partial<PullRequestLink>) => ({ pullRequest: pullRequest && { ...pullRequest, ...change } });
  switch (event.type) {
    case 'pull_request_turned':
      return inLink({ state: event.state });
    case 'own_push_seen':
      return inLink({ head: event.commit });
    case 'outside_push':
      return { ...inLink({ head: event.commit }), heard: { ...heard, push: event.commit } };
    case 'checks_changed':
      return {};
    case 'ci_failed':
      return { heard: { ...heard, failures: [...(heard?.failures ?? []), event.commit].slice(-FAILURES_KEPT) } };
    case 'findings_heard':
      return { heard: { ...heard, findings: [...(heard?.findings ?? []), ...event.ids] } };
  }
}

const TURNS = { open: 'reopened', closed: 'closed', merged: 'merged' };

export function narrateNews(event: NewsEvent): string | null {
  switch (event.type) {
    case 'pull_request_turned':
      return `Pull request #${event.number} was ${TURNS[event.state]}.`;
    case 'outside_push':
      return `Someone else ${event.isForced ? 'force-pushed' : 'pushed'} ${short(event.commit)} to the pull request.`;
    case 'ci_failed':
      return `CI failed on ${short(event.commit)}.`;
    case 'own_push_seen':
    case 'checks_changed':
    case 'findings_heard':
      return null;
  }
}
