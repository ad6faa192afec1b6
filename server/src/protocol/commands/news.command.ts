import { needsToCloseCustody } from '../authorship.js';
import { isShelved, type Card } from '../card.js';
import { hasLanded, type PullRequestLink } from '../delivery.js';
import type { CardEvent } from '../events.js';
import type { News } from '../news.js';
import { clip, short } from '../text.js';
import { waiverOf } from '../waiver.js';
import { accept, type Command, type Situation } from './command.js';
import { forOrder, landed, returnToMend, waitOn, type Obstacle } from './delivery.command.js';
import { batchesOf, isHalted, reasonOfPush, rework } from './rework.js';
import { cancelOrder } from './order.command.js';
import { endWork, needs } from './staffing.js';

// What a forge's news does to a card. No interface offers these commands.

type Failure = NonNullable<News['failure']>;

/** Compares the card with its request, and closes the gap. So the same news twice does nothing. */
export const hearNews = (news: News): Command<undefined> => ({
  needs: needsToCloseCustody,
  decide(situation) {
    const { card } = situation;
    const link = card.pullRequest;
    // A merge that is under way is Sluice's own, and the merge queue finds out what became of it.
    if (link?.number !== news.number || link.state === 'merged' || card.delivery?.push) return accept();
    if (hasLanded(card)) return accept(...turnTo(link, news.state));
    if (news.merge) return accept(...turnTo(link, 'merged'), ...mergedByHand(situation, news, news.merge));
    if (news.state !== 'open') return accept(...(link.state === 'open' ? closed(situation, link, news) : []));
    // All else waits for a card that is paused or archived, since the next reading tells it again.
    return accept(...reopened(card, link), ...(isShelved(card) ? [] : whileOpen(situation, link, news)));
  },
});

const turnTo = ({ number, state: was }: PullRequestLink, state: News['state']): CardEvent[] =>
  state === was ? [] : [{ type: 'pull_request_turned', number, state }];

function mergedByHand(situation: Situation, { head }: News, { by, isAltered, ...merge }: NonNullable<News['merge']>) {
  const unproven = whyUnproven(situation, head, isAltered);
  return landed(situation, head, { ...merge, method: 'hand', by: by ?? 'Someone', at: situation.now, unproven });
}

function whyUnproven({ card, board }: Situation, head: string, isAltered: boolean): string | null {
  const proven = card.delivery?.commit;
  if (!proven) return `It was merged while the card was in ${board.workflow.lane(card.lane).name}.`;
  if (head !== proven) return `${short(head)} was merged, and the commit that was proven is ${short(proven)}.`;
  return isAltered ? `The merge holds other files than ${short(proven)} and the base give together.` : null;
}

const WAYS_ON = { inDone: 'Publish the card again, or archive it.', atWork: 'Retry the card to go on, or archive it.' };

/** A request that went into another branch is, for the card, one that was closed. */
function closed(situation: Situation, link: PullRequestLink, { state, otherTarget }: News): CardEvent[] {
  const { card } = situation;
  const how = state === 'merged' ? `merged into ${clip(otherTarget ?? '', 100)}, which is not the base` : 'closed';
  const what = `${nameOf(link)} was ${how}.`;
  const asks = card.delivery
    ? [...cancelOrder(card, what), ...waitOn(card, forPerson('person', `${what} ${WAYS_ON.inDone}`))]
    : isHalted(card)
      ? []
      : [...endWork(situation, what), needs('delivery', `${what} ${WAYS_ON.atWork}`)];
  return [...turnTo(link, 'closed'), ...asks];
}

const nameOf = ({ number }: PullRequestLink) => `Pull request #${number}`;

const forPerson = (on: Obstacle['on'], message: string): Obstacle => ({ on, message, needsPerson: true });

function reopened({ attention }: Card, link: PullRequestLink): CardEvent[] {
  const isAsking = link.state === 'closed' && attention?.reason === 'delivery';
  return [...turnTo(link, 'open'), ...(isAsking ? [{ type: 'attention_met' } as const] : [])];
}

function whileOpen(situation: Situation, link: PullRequestLink, news: News): CardEvent[] {
  const { card } = situation;
  const { head } = news;
  const push = news.push?.from === link.head ? news.push : undefined;
  // The reading is of a head that the card has left behind, or of Sluice's own push, which it is about to record.
  if (head !== link.head && (!push || (card.delivery?.order && head === card.delivery.commit))) return [];

  const outside = push?.kind === 'own' ? undefined : push;
  const failure = head === card.delivery?.commit && !waiverOf(card, 'ci') ? news.failure : undefined;
  const isNewFailure = failure && !hasHeardOfFailure(card, head);
  const findings = news.findings.filter(({ id }) => !card.heard?.findings?.includes(id));

  const events: CardEvent[] = [];
  if (outside) events.push({ type: 'outside_push', commit: head, isForced: outside.kind === 'forced' });
  else if (push) events.push({ type: 'own_push_seen', commit: head });
  if (isNewFailure) events.push({ type: 'ci_failed', commit: head });
  if (findings.length > 0) events.push({ type: 'findings_heard', ids: findings.map(({ id }) => id) });

  const demands = {
    push: outside && { reason: reasonOfPush(head, outside), isTakenIn: outside.trouble === undefined },
    failure: isNewFailure ? reasonOfFailure(head, failure) : undefined,
    batches: batchesOf(findings, head),
  };
  if (outside || isNewFailure || findings.length > 0) return [...events, ...rework(situation, demands)];
  // While there is an order, whoever carries it out says why it waits.
  if (!card.delivery || card.delivery.order) return events;
  return [...events, ...waitOn(card, obstacleIn(link, news, failure))];
}

function obstacleIn(link: PullRequestLink, { head, otherTarget }: News, failure?: Failure): Obstacle | null {
  if (otherTarget === null) return failure ? failsStill(head, failure) : null;
  const what = `${nameOf(link)} is now against ${clip(otherTarget, 100)}, which is not the base.`;
  return forPerson('forge', `${what} Merging it there does not land the card.`);
}

const hasHeardOfFailure = ({ heard }: Card, commit: string) => heard?.failures?.includes(commit) === true;

const reasonOfFailure = (commit: string, { summary, output }: Failure) =>
  `CI failed on ${short(commit)}. ${summary}\n\nWhat CI printed:\n${output}`;

/** Whoever had the card saw nothing to mend, and would say so again. */
const failsStill = (commit: string, { summary }: Failure) =>
  forPerson(
    'ci',
    `CI failed on ${short(commit)}, and the card came back unchanged. ${summary} ` +
      'Run the check again, send the card back, or have an admin waive ci.',
  );

/** For the merge queue, which may see a failure first. Between them, a commit goes back once. */
export const refuseFailedCi = (orderId: number, commit: string, failure: Failure) =>
  forOrder(orderId, (situation) =>
    hasHeardOfFailure(situation.card, commit)
      ? waitOn(situation.card, failsStill(commit, failure))
      : [{ type: 'ci_failed', commit }, ...returnToMend(situation, reasonOfFailure(commit, failure))],
  );

/** The forge's checks on a commit have changed. Whoever shows the card hears of it, and a landing that waited goes on. */
export const noteChecks = (commit: string, havePassed: boolean): Command<undefined> => ({
  decide({ card }) {
    const { order, wait, commit: proven } = card.delivery ?? {};
    const isWoken = havePassed && order && wait?.on === 'ci' && proven === commit;
    return accept({ type: 'checks_changed' }, ...(isWoken ? waitOn(card, null) : []));
  },
});
