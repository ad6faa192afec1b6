import { isEqual, pick } from 'es-toolkit';
import type { Signature } from '../actor.js';
import { attentionOf, type Card, type Run } from '../card.js';
import { deliveryStateOf, hasLanded, isPublished } from '../delivery.js';
import type { CardEvent } from '../events.js';
import type { Evidence } from '../evidence.js';
import { asksAnew, needsPerson } from '../inbox.js';
import { clip } from '../text.js';
import type { EventType } from './event-types.js';

const TEXT_LENGTH = 500;

/** The body of a standard webhook. */
export interface WebhookEvent {
  type: EventType | 'webhook.test';
  timestamp: string;
  data: {
    board: string;
    card: { id: string; title: string; lane: string; version: number; url: string | null; repository?: string } | null;
    by: { name: string; role: string };
    /** What happened, in words. They are for people, and may change. */
    message: string;
    [detail: string]: unknown;
  };
}

export interface Change {
  actor: Signature;
  before: Card;
  after: Card;
  events: CardEvent[];
}

/** Each field is named here, so that what is later added to a card or its events does not leave the server unasked. */
type News = [type: EventType, message: string, details?: object];

/** All that the outside is told of one change to a card. */
export function webhookEventsOf(change: Change, timestamp: string, publicUrl: string | undefined): WebhookEvent[] {
  const { after, events, actor } = change;
  const { repository } = after;
  const url = publicUrl ? new URL(`/?board=${after.boardKey}&card=${after.id}`, publicUrl).href : null;
  const card = {
    id: after.id,
    title: brief(after.title),
    lane: after.lane,
    version: after.version,
    url,
    ...(repository && { repository }),
  };
  const about = { board: after.boardKey, card, by: pick(actor, ['name', 'role']) };
  const news = [...events.map((event) => newsOf(event, after)), ...newsOfDelivery(change), newsOfAttention(change)];
  return news
    .filter((one) => one !== undefined)
    .map(([type, message, details]) => ({
      type,
      timestamp,
      data: { ...about, message: brief(message), ...details },
    }));
}

export const testEvent = (board: string, actor: Signature, timestamp: string): WebhookEvent => ({
  type: 'webhook.test',
  timestamp,
  data: { board, card: null, by: pick(actor, ['name', 'role']), message: `${actor.name} sent this as a test.` },
});

const brief = (text: string) => clip(text, TEXT_LENGTH).toWellFormed();

const runOf = ({ id, lane, specialist, agent }: Run) => ({ run: { id, lane, specialist, agent } });

function newsOf(event: CardEvent, card: Card): News | undefined {
  switch (event.type) {
    case 'created':
      return ['card.created', 'The card was added.'];
    case 'repository_changed':
      return ['card.edited', 'Changed: repository.', { fields: ['repository'] }];
    case 'edited': {
      const fields = [...Object.keys(event.heading), ...Object.keys(event.sections)];
      return ['card.edited', `Changed: ${fields.join(', ')}.`, { fields }];
    }
    case 'moved': {
      const { from, to, direction, reason, commit = null } = event;
      // Renaming a lane would otherwise tell of every card that the board has ever finished.
      if (direction === 'relocated' && (card.archived || card.delivery?.landing)) return undefined;
      return ['card.moved', `From ${from} to ${to}${reason ? `: ${reason}` : '.'}`, { from, to, direction, commit }];
    }
    case 'dependencies_changed':
      return ['card.edited', 'Changed: dependsOn.', { fields: ['dependsOn'] }];
    case 'split_made':
      return ['card.edited', 'Changed: subCards.', { fields: ['subCards'] }];
    case 'commented':
      return ['card.commented', event.text];
    case 'assigned': {
      const assignee = event.assignee?.name ?? null;
      return ['card.assigned', `Assigned to ${assignee ?? 'nobody'}.`, { assignee }];
    }
    case 'paused':
    case 'resumed':
    case 'archived':
    case 'restored':
      return [`card.${event.type}`, `The card was ${event.type}.`];
    case 'move_refused':
    case 'request_refused': {
      const unmet = event.unmet.map(({ gate, state }) => ({ gate, state }));
      const why = event.unmet.map(({ gate, message }) => `${gate}: ${message}`).join(' ');
      return ['gate.refused', why, { to: brief(event.to), unmet }];
    }
    case 'evidence_recorded':
      return newsOfEvidence(event.evidence);
    case 'plan_approved':
      return ['gate.plan_approved', `Revision ${event.revision} is approved.`, pick(event, ['revision'])];
    case 'plan_returned':
      return ['gate.plan_returned', event.note, pick(event, ['revision'])];
    case 'waived':
      return ['gate.waived', `${event.waiver.name}: ${event.waiver.reason}`, pick(event.waiver, ['kind', 'name'])];
    case 'waiver_revoked':
      return ['gate.waiver_revoked', `${event.waiver.name} counts again.`, pick(event.waiver, ['kind', 'name'])];
    case 'run_started':
    case 'claimed':
      return card.run
        ? ['run.started', `${card.run.holder.name} began in ${card.run.lane}.`, runOf(card.run)]
        : undefined;
    case 'run_ended': {
      const { run, ending } = event;
      const message = `${run.holder.name}: ${ending.replaceAll('_', ' ')}.`;
      return run.state === 'running' ? ['run.ended', message, { ...runOf(run), ending }] : undefined;
    }
    default:
      return undefined;
  }
}

function newsOfEvidence(evidence: Evidence): News | undefined {
  const { kind, outcome, commit, summary } = evidence;
  if (kind === 'fitness' || kind === 'criteria') {
    return ['gate.checked', summary, { gate: kind, outcome, commit, forLanding: evidence.forLanding ?? false }];
  }
  if (kind === 'review') return ['gate.reviewed', summary, { outcome, commit }];
  return kind === 'approval' ? ['gate.approved', summary, { commit }] : undefined;
}

/** From the card before and after, so that it holds whichever command or forge brought the change about. */
function newsOfDelivery({ before, after, events }: Change): News[] {
  const [was, is] = [before.delivery, after.delivery];
  const commit = (is ?? was)?.commit;
  if (!commit) return [];

  const news: News[] = [];
  const pullRequest = after.pullRequest ? pick(after.pullRequest, ['number', 'url']) : null;
  const tell = (type: EventType, message: string, details?: object) =>
    news.push([type, message, { state: deliveryStateOf(after), commit, pullRequest, ...details }]);
  const { order, wait, landing } = is ?? {};
  const cancellation = events.find((event) => event.type === 'delivery_cancelled');

  if (is && !landing && is.commit !== was?.commit) tell('delivery.ready', 'The card is proven.');
  if (cancellation) tell('delivery.cancelled', cancellation.why);
  if (order && order.id !== was?.order?.id) {
    tell('delivery.queued', `${order.by.name} asked to ${order.goal} it.`, { goal: order.goal });
  }
  if (isPublished(after) && !isPublished(before)) tell('delivery.published', 'Its pull request is open.');
  if (wait && wait.message !== was?.wait?.message) tell('delivery.waiting', wait.message, { on: wait.on });
  if (landing && !hasLanded(before)) {
    const { method, unproven } = landing;
    const message = unproven ? `It landed, unproven: ${unproven}` : 'It landed.';
    tell('delivery.landed', message, { landing: { commit: landing.commit, method, proven: unproven === null } });
  }
  if (!is) tell('delivery.withdrawn', 'The card left Done.');
  return news;
}

function newsOfAttention({ before, after }: Change): News | undefined {
  const [was, is] = [attentionOf(before), attentionOf(after)];
  if (!is || !needsPerson(is)) {
    return was && needsPerson(was)
      ? ['card.attended', 'It no longer needs a person.', { reason: was.reason }]
      : undefined;
  }
  // A wait that is stored again in the same words must not ring a phone again.
  const words = ['reason', 'message', 'commit'] as const;
  const isRepeat = was && isEqual(pick(was, words), pick(is, words));
  return asksAnew(before, after) && !isRepeat ? ['card.needs_person', is.message, { reason: is.reason }] : undefined;
}
