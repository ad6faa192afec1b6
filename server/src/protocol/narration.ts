import type { Signature } from './actor.js';
import { asksNow, wantsSlot, type Card, type Progress, type RunEnding } from './card.js';
import type { CardEvent, Moved } from './events.js';
import type { Evidence } from './evidence.js';
import { gatesInALine } from './gates/gates.js';
import { isGraphEvent, narrateGraph } from './graph/events.js';
import { countOf } from './line-comments.js';
import { needsPerson } from './inbox.js';
import { attentionOfIssue, narrateIssue } from './issue.js';
import { narrateMail } from './mail.js';
import { activityOfDelivery, narrateDelivery } from './narration-delivery.js';
import { narrateNews } from './news.js';
import { narratePlan } from './planning.js';
import { namePaths } from './overlap.js';
import { narrateAdoption } from './sessions/adoption.js';
import { TERMINAL_KINDS } from './terminals/terminal.js';
import { clip, clockTime, list, short } from './text.js';

const ENDINGS: Record<RunEnding, string> = {
  finished: 'finished',
  superseded: 'was replaced',
  stopped: 'was stopped',
  paused: 'paused',
  gave_up: 'gave up',
  crashed: 'crashed',
  failed_to_start: 'could not start',
  machine_fault: 'met a fault of the machine',
  not_signed_in: 'was not signed in',
  provider_error: 'got no answer from its model',
  usage_limit: 'reached its usage limit',
  stalled: 'stalled',
  looping: 'went round in circles',
  no_tools: "never reached Sluice's tools",
  timed_out: 'ran out of time',
  over_budget: 'ran out of budget',
  interrupted: 'was interrupted',
  lease_lost: 'lost its lease',
  lapsed: 'let its claim lapse',
};

const DEEDS: Record<Evidence['kind'], string> = {
  fitness: 'checked',
  criteria: 'ran the verify commands on',
  review: 'reviewed',
  approval: 'approved',
  artifact: 'attached to',
};

/** An event as a line of the card's history, or null for one that is only bookkeeping. */
export function narrate(event: CardEvent, { name }: Signature): string | null {
  if (isGraphEvent(event)) return narrateGraph(event, name);
  switch (event.type) {
    case 'created':
      return `${name} created the card in ${event.lane}.`;
    case 'adopted':
      return narrateAdoption(event.adoption);
    case 'repository_changed':
      return `${name} changed the repository from ${event.from} to ${event.to}.`;
    case 'edited':
      return `${name} wrote the ${list(Object.keys({ ...event.heading, ...event.sections }))}.`;
    case 'commented':
      return `${name} commented: ${event.text}`;
    case 'review_sent':
      return `${event.batch.author ?? name} sent a review of ${short(event.batch.commit)}, with ${countOf(event.batch)}.`;
    case 'action_refused':
      return `${name}'s ${event.action} was refused. ${event.gate ? `${event.gate}: ` : ''}${event.message}`;
    case 'moved':
      return narrateMove(event);
    case 'refitted':
      if (event.returnsTo) return `The workflow has changed, and the card can now be resumed in ${event.returnsTo}.`;
      return event.isReopened ? 'The workflow has changed, and the card is no longer in its last lane.' : null;
    case 'move_refused':
      return `${name}'s move to ${event.to} was refused. ${gatesInALine(event.unmet)}`;
    case 'move_requested':
      return `${name} asked for ${event.request.to}. Sluice checks ${short(event.request.commit)}.`;
    case 'request_refused':
      return `The move to ${event.to} was refused. ${gatesInALine(event.unmet)}`;
    case 'request_cancelled':
      return `The move to ${event.to} was cancelled. ${event.why}`;
    case 'evidence_recorded': {
      const { kind, commit, summary } = event.evidence;
      const joined = 'forLanding' in event.evidence ? ', the card joined with the base' : '';
      return `${name} ${DEEDS[kind]} ${short(commit)}${joined}${kind === 'approval' ? '.' : `: ${summary}`}`;
    }
    case 'request_awaits_ci':
      return event.publishes ? null : `The move waits for CI to report on ${short(event.commit)}.`;
    case 'publishing_allowed':
      return event.commit && `${name} asked for a pull request, with ${short(event.commit)}.`;
    case 'publishing_put_off':
      return `${event.publishing.cause}\nSluice tries again.`;
    case 'change_fetched':
      return `Sluice fetched ${event.change.name}, at ${short(event.change.commit)}.`;
    case 'plan_approved':
    case 'plan_returned':
      return narratePlan(event, name);
    case 'waived':
      return `${name} waived the ${event.waiver.kind} ${event.waiver.name}. Reason: ${event.waiver.reason}`;
    case 'waiver_revoked':
      return `${name} revoked the waiver of the ${event.waiver.kind} ${event.waiver.name}.`;
    case 'rolled_back':
      return `${name} rolled back to checkpoint ${event.standIn.checkpoint}, on ${short(event.commit)}. Checkpoint ${event.undo} holds what was there before.`;
    case 'worktree_reclaimed':
      return `${name} reclaimed the worktree.${event.standIn.uncommitted > 0 ? ` Its uncommitted work is in ${event.ref}.` : ''}`;
    case 'worktree_touched':
      return `${name} ${event.deed}.`;
    case 'terminal_ended':
      return `The terminal in which ${event.opener} opened ${TERMINAL_KINDS[event.kind]} has ended. ${event.message}`;
    case 'worker_released': {
      const from = event.standIn ? ` It goes on from checkpoint ${event.standIn.checkpoint}.` : '';
      return `The worker ${event.name} ${event.how === 'gone' ? 'is gone' : 'has handed the card over'}.${from}`;
    }
    case 'base_changed':
      return 'The base branch or its checks have changed, so the card tries again.';
    case 'run_started':
      return `${event.holder.name} started.`;
    case 'turn_given':
      return event.after ? `${event.after.name} handed the card on. ${event.after.note}`.trim() : null;
    case 'claimed':
      return `${event.run.holder.name} claimed the card in ${event.run.lane}.`;
    case 'run_ended':
      return event.ending === 'finished' ? null : `${event.run.holder.name} ${ENDINGS[event.ending]}.`;
    case 'reminded':
      return `Sluice told ${event.name} what is still missing.`;
    case 'asked':
      return `The agent asks${event.question.kind === 'permission' ? ' permission' : ''}: ${event.question.text}`;
    case 'answered':
      // The answer to a question is told by the comment that keeps it for later runs.
      return event.kind === 'permission' ? `${name} answered: ${event.answer}` : null;
    case 'mail_sent':
    case 'mail_received':
    case 'mail_read':
      return narrateMail(event, name);
    case 'attention_needed':
      return `The card waits. ${event.attention.message}`;
    case 'retried':
      return `${name} set the card going again.`;
    case 'started_anyway':
      return `${name} let the card start beside ${event.beside}, whose paths overlap its own.`;
    case 'assigned':
      return `${name} assigned the card to ${event.assignee?.name ?? 'nobody'}.`;
    case 'paused':
    case 'resumed':
    case 'archived':
    case 'restored':
      return `${name} ${event.type} the card.`;
    case 'issue_imported':
    case 'started':
    case 'issue_closed':
    case 'issue_unclosed':
    case 'issue_retried':
    case 'issue_left':
      return narrateIssue(event, name);
    case 'reordered':
    case 'run_queued':
    case 'claim_renewed':
    case 'question_closed':
    case 'fell_due':
    case 'left_to_lane':
    case 'attention_met':
    case 'request_woken':
    case 'request_renewed':
    case 'bounced':
    case 'base_taken':
    case 'merge_begun':
    case 'worktree_settled':
    case 'worker_assigned':
    case 'worker_awaited':
    case 'work_begun':
    case 'work_ended':
    case 'criteria_rewritten':
    case 'run_recast':
    case 'run_resumed':
    case 'run_held':
    case 'hold_ended':
    case 'passed_over':
    case 'session_opened':
    case 'attempt_failed':
    case 'restarted':
    case 'messaged':
    case 'question_kept':
    case 'inbox_read':
    case 'denial_explained':
    case 'author_noted':
    case 'custody_taken':
    case 'custody_closed':
      return null;
    case 'pull_request_turned':
    case 'own_push_seen':
    case 'outside_push':
    case 'checks_changed':
    case 'ci_failed':
    case 'findings_heard':
      return narrateNews(event);
    default:
      return narrateDelivery(event, name);
  }
}

function narrateMove({ by, from, to, gates, waived, reason }: Moved): string {
  const named = gates.map((gate) => (waived?.includes(gate) ? `${gate} (waived)` : gate));
  const through = gates.length > 0 ? `, through ${list(named, 20)}` : '';
  return `${by.name} moved the card from ${from} to ${to}${through}.${reason ? ` Reason: ${reason}` : ''}`;
}

type Activity = Progress & Pick<Card, 'archived'>;

/** One line that says what is happening to a card, or what is in its way. */
export function activityOf(card: Activity, board = { paused: false }): string | null {
  const { attention, request, refusal, run, due, delivery, handoff, pausedBy } = card;
  if (card.archived) return 'Archived';
  if (pausedBy !== undefined && !request) return `Paused by ${pausedBy}`;
  const wouldGoOn = due || run?.state === 'queued' || attention?.reason === 'wip';
  if (board.paused && wouldGoOn && !request && !needsPerson(attention)) return 'Waiting for the board to be resumed';
  if (attention && (!delivery?.order || asksNow(attention)))
    return clip(`${attention.reason === 'permission' ? 'Asks permission: ' : ''}${attention.message}`, 200);
  if (attentionOfIssue(card)) return `Landed, and issue #${card.issue?.number} could not be closed`;
  if (delivery?.order) return activityOfDelivery(card, delivery, board);
  if (card.workerWait && (request ? !request.awaitsCi : due || wantsSlot(run))) return clip(card.workerWait, 300);
  if (request?.publishing) return clip(request.publishing.cause ?? 'Publishing the pull request', 200);
  if (request?.awaitsCi) return `Waiting for CI to report on ${short(request.commit)}`;
  if (request) return `Checking ${short(request.commit)} for ${request.to}`;
  const overlap = run?.hold?.overlap;
  if (overlap) return `Waiting for ${overlap.cardId}, whose run may change ${namePaths(overlap.paths, 3)}`;
  if (refusal?.unmet.every(({ waitsFor }) => waitsFor === 'base')) return 'Waiting for the base branch to be mended';
  if (refusal) return `Refused by ${list(refusal.unmet.map(({ gate }) => gate))}`;
  if (run?.hold?.reason === 'retry')
    return `${run.holder.name} failed, and tries again from ${clockTime(run.hold.until)}`;
  if (run?.hold?.reason === 'max_agents')
    return `${run.holder.name} cannot start: every agent that SLUICE_MAX_AGENTS allows waits for a person, on this board or another`;
  if (run) return `${run.holder.name} ${wantsSlot(run) ? 'waits for a run slot' : 'is working'}`;
  if (delivery) return activityOfDelivery(card, delivery, board);
  if (card.reachedAt !== undefined) return 'Its sub-cards have landed';
  return handoff && clip(`From ${handoff.from}: ${handoff.reason}`, 200);
}
