import { union } from 'es-toolkit';
import { isPerson, signatureOf } from './actor.js';
import { isShelved, type Card } from './card.js';
import type { CardEvent, Moved, Stamp } from './events.js';
import { afterDeliveryEvent } from './evolve-delivery.js';
import { afterGraphEvent, isGraphEvent } from './graph/events.js';
import { waitsForCards } from './graph/links.js';
import { afterIssueEvent } from './issue.js';
import { afterMail } from './mail.js';
import { afterNews } from './news.js';
import { afterRefit, keptByRelocation } from './evolve-refit.js';
import { afterRunEvent, attentionUnless, blockOf, inRun, isRunEvent } from './evolve-run.js';
import { afterPlanEvent, afterRevising, afterWriting } from './planning.js';
import { lastRank } from './rank.js';
import { afterAdoption } from './sessions/adoption.js';
import type { Waiver } from './waiver.js';

/** The card after these events. Its version rises only if they changed it: a refusal or a comment does not. */
export function evolve(card: Card, events: CardEvent[], stamp: Stamp): Card {
  const next = events.reduce((state, event) => {
    const change = deferral(state, event) ?? changeFrom(state, event, stamp);
    return change ? { ...state, ...change } : state;
  }, card);
  return next === card ? card : { ...next, version: card.version + 1 };
}

/** The card before its first event. */
export function unbornCard(boardKey: string, number: number, { actor, now }: Stamp): Card {
  return {
    id: `${boardKey}-${number}`,
    boardKey,
    number,
    version: 0,
    lane: '',
    rank: lastRank(number, now),
    archived: false,
    title: '',
    description: '',
    priority: 'medium',
    labels: [],
    sections: {},
    createdBy: signatureOf(actor),
    run: null,
    runCount: 0,
    request: null,
    refusal: null,
    attention: null,
    due: false,
    handoff: null,
    authors: [],
    custody: null,
    floor: null,
    begun: false,
    rewrittenBy: null,
    planning: { revision: 0 },
    waivers: [],
    retriedAt: 0,
    bounces: 0,
    restarts: 0,
    failures: [],
    session: null,
    passedCommit: null,
    delivery: null,
  };
}

/** Whichever command calls for it, a shelved card gets no run and makes no move by itself until it comes back. */
function deferral(card: Card, { type }: CardEvent): Partial<Card> | undefined {
  if (!isShelved(card)) return undefined;
  if (type === 'run_queued') return { deferred: 'run' };
  return type === 'fell_due' ? { deferred: 'move' } : undefined;
}

/** A shelved card is not told when the base's checks change, so it forgets which base it waited on, and tries again. */
const afterShelving = ({ attention }: Card): Partial<Card> => ({
  deferred: undefined,
  attention: attention?.reason === 'base' ? { ...attention, commit: undefined } : attention,
});

function changeFrom(card: Card, event: CardEvent, { actor, now }: Stamp): Partial<Card> | undefined {
  if (isGraphEvent(event)) return afterGraphEvent(card, event);
  if (isRunEvent(event)) return afterRunEvent(card, event, now);
  const { run, request } = card;
  const block = blockOf(card);
  const waiversBut = ({ kind, name }: Waiver) => card.waivers.filter((one) => one.kind !== kind || one.name !== name);

  switch (event.type) {
    case 'created':
      return {
        lane: event.lane,
        ...event.heading,
        sections: event.sections,
        repository: event.repository,
        ...afterWriting(card, event.sections, actor),
      };
    case 'adopted':
      return afterAdoption(event.adoption);
    case 'repository_changed':
      return {
        repository: event.repository,
        // All of these speak of the worktree that it leaves.
        ...{ floor: null, standIn: undefined, session: null, passedCommit: null },
        ...(event.revision !== undefined && afterRevising(card, event.revision, actor)),
      };
    case 'edited': {
      const wroteSection = run?.holder.id === actor.id && Object.keys(event.sections).length > 0;
      const sections = Object.keys(event.sections).length > 0 ? { ...card.sections, ...event.sections } : card.sections;
      const revised = afterWriting(card, event.sections, actor);
      return { ...event.heading, sections, ...revised, ...(wroteSection && inRun(card, { wroteSection })) };
    }
    case 'moved':
      return { ...afterMove(card, event), ...(event.direction === 'relocated' && keptByRelocation(card)) };
    case 'refitted':
      return afterRefit(event);
    case 'move_requested':
      return {
        request: event.request,
        refusal: null,
        due: false,
        deferred: undefined,
        attention: attentionUnless(card, 'wip', 'base', 'approval', 'plan_approval'),
      };
    case 'request_refused':
      return { request: null, refusal: { to: event.to, commit: event.commit, unmet: event.unmet } };
    case 'request_cancelled':
      return { request: null, attention: attentionUnless(card, 'ci') };
    case 'request_awaits_ci': {
      const publishing = event.publishes ? (request?.publishing ?? { tries: 0, until: now }) : undefined;
      return { request: request && { ...request, awaitsCi: true, publishing } };
    }
    case 'publishing_allowed':
      return { mayPublish: event.commit ?? undefined, attention: attentionUnless(card, 'publish') };
    case 'publishing_put_off':
      return { request: request && { ...request, publishing: event.publishing } };
    case 'change_fetched':
      return { fetched: event.change };
    case 'request_woken': {
      const woken = request?.awaitsCi ? { ...request, awaitsCi: false, round: request.round + 1 } : request;
      return { request: woken, attention: attentionUnless(card, 'ci') };
    }
    case 'evidence_recorded':
      // Even if nothing in the row changes, a decision that was made without this evidence must not be saved.
      return event.evidence.kind === 'approval' ? { refusal: null } : {};
    case 'plan_approved':
    case 'plan_returned':
      return afterPlanEvent(event, actor);
    case 'waived':
      return { waivers: [...waiversBut(event.waiver), event.waiver], refusal: null };
    case 'waiver_revoked':
      return { waivers: waiversBut(event.waiver) };
    case 'base_changed':
    case 'attention_met':
      return { attention: block };
    case 'request_renewed':
      return { request: request && { ...request, round: request.round + 1, renewals: request.renewals + 1 } };
    case 'bounced':
      return { bounces: card.bounces + 1 };
    case 'base_taken':
      return { floor: event.commit };
    case 'rolled_back':
      // A resumed session would remember files that are no longer there.
      return { standIn: event.standIn, refusal: null, session: null };
    case 'worktree_reclaimed':
    case 'merge_begun':
      return { standIn: event.standIn };
    case 'worktree_settled':
      return { standIn: undefined };
    case 'worker_assigned':
      return { worker: event.worker };
    case 'worker_released':
      // An agent keeps its sessions on the machine where it ran.
      return { worker: undefined, workerWait: undefined, standIn: event.standIn, session: null };
    case 'worker_awaited':
      return { workerWait: event.why };
    case 'work_begun':
      return { begun: true };
    case 'work_ended':
      return { attention: null, refusal: null, due: false, deferred: undefined, workerWait: undefined };
    case 'criteria_rewritten':
      return { rewrittenBy: event.by };
    case 'mail_sent':
    case 'mail_received':
    case 'mail_read':
      return afterMail(card, event);
    case 'attention_needed':
      return {
        attention: block ?? event.attention,
        due: false,
        ...(waitsForCards(event.attention) && { isReplanning: undefined }),
      };
    case 'retried':
      return { attention: null, bounces: 0, restarts: 0, failures: [], lettersSent: undefined, retriedAt: now };
    case 'assigned':
      return { assignee: event.assignee ?? undefined };
    case 'reordered':
      return { rank: event.rank };
    case 'paused':
      return { pausedBy: actor.name, deferred: event.deferred, due: false };
    case 'archived':
      return { archived: true, deferred: event.deferred, due: false };
    case 'resumed':
      return { pausedBy: undefined, ...afterShelving(card) };
    case 'restored':
      return { archived: false, ...afterShelving(card) };
    case 'fell_due':
      return { due: true };
    case 'left_to_lane':
      return { due: false, attention: block };
    case 'author_noted':
      return { authors: union(card.authors, [event.id]) };
    case 'custody_taken':
      return { custody: event.custody };
    case 'custody_closed':
      return { custody: null, authors: union(card.authors, event.authors) };
    case 'issue_imported':
    case 'started':
    case 'issue_closed':
    case 'issue_unclosed':
    case 'issue_retried':
    case 'issue_left':
      return afterIssueEvent(card, event);
    case 'commented':
    case 'review_sent':
    case 'worktree_touched':
    case 'terminal_ended':
    case 'action_refused':
    case 'move_refused':
      return undefined;
    case 'pull_request_turned':
    case 'own_push_seen':
    case 'outside_push':
    case 'checks_changed':
    case 'ci_failed':
    case 'findings_heard':
      return afterNews(card, event);
    default:
      return afterDeliveryEvent(card, event);
  }
}

function afterMove(card: Card, { from, to, direction, by, reason, rank, commit, skipped }: Moved): Partial<Card> {
  const bounced = direction === 'back' || direction === 'resume';
  return {
    lane: to,
    rank,
    skipped,
    handoff: direction === 'forward' ? null : { from, by, reason: reason ?? '' },
    bounces: isPerson(by) ? 0 : card.bounces + (bounced ? 1 : 0),
    restarts: 0,
    failures: [],
    session: null,
    turn: undefined,
    request: null,
    refusal: null,
    proposal: undefined,
    attention: null,
    due: false,
    deferred: undefined,
    passedCommit: commit ?? card.passedCommit,
    mayPublish: undefined,
    landOnArrival: direction === 'forward' ? card.landOnArrival : undefined,
    heard: card.heard && direction === 'forward' ? { ...card.heard, push: undefined } : card.heard,
    delivery: null,
  };
}
