import { difference, union } from 'es-toolkit';
import type { Signature } from '../actor.js';
import type { Card } from '../card.js';
import type { CardEvent } from '../events.js';
import { list } from '../text.js';
import type { Proposal } from './links.js';

export type GraphEvent =
  | { type: 'dependencies_changed'; added: string[]; removed: string[]; pinned: string[] }
  | { type: 'split_proposed'; proposal: Proposal }
  | { type: 'split_rejected' }
  | { type: 'split_made'; made: string[]; retired: string[]; spans?: true }
  | { type: 'joined_goal'; goal: string; depth: number; replaces: string[]; isPart?: true }
  | { type: 'retired'; goal: string; successors: string[] }
  | { type: 'replan_asked' }
  | { type: 'goal_reached'; at: number }
  | { type: 'landing_promised'; by: Signature };

const TYPES = new Set<string>([
  'dependencies_changed',
  'split_proposed',
  'split_rejected',
  'split_made',
  'joined_goal',
  'retired',
  'replan_asked',
  'goal_reached',
  'landing_promised',
] satisfies GraphEvent['type'][]);

export const isGraphEvent = (event: CardEvent): event is GraphEvent => TYPES.has(event.type);

const unlessEmpty = (ids: string[]) => (ids.length > 0 ? ids : undefined);

export function afterGraphEvent(card: Card, event: GraphEvent): Partial<Card> {
  const { dependsOn = [], pinned = [], subCards = [], rounds = 0, proposals = 0 } = card;
  switch (event.type) {
    case 'dependencies_changed':
      return {
        dependsOn: unlessEmpty(union(difference(dependsOn, event.removed), event.added)),
        pinned: unlessEmpty(union(difference(pinned, event.removed), event.pinned)),
      };
    case 'split_proposed':
      return { proposal: event.proposal, proposals: proposals + 1, attention: null };
    case 'split_rejected':
      return { proposal: undefined, attention: null };
    case 'split_made':
      return {
        subCards: [...difference(subCards, event.retired), ...event.made],
        spans: card.spans ?? event.spans,
        rounds: rounds + 1,
        ...{ dependsOn: undefined, pinned: undefined, proposal: undefined, isReplanning: undefined },
        ...{ attention: null, refusal: null, handoff: null, deferred: undefined },
      };
    case 'joined_goal':
      return { parent: event.goal, depth: event.depth, isPart: event.isPart, replaces: unlessEmpty(event.replaces) };
    case 'retired':
      return { parent: undefined, depth: undefined, isPart: undefined };
    case 'replan_asked':
      return { isReplanning: true, attention: null, handoff: null, failures: [], restarts: 0, session: null };
    case 'goal_reached':
      return { reachedAt: event.at, landWhenDone: undefined };
    case 'landing_promised':
      return { landWhenDone: event.by };
  }
}

export function narrateGraph(event: GraphEvent, name: string): string | null {
  const all = (ids: string[]) => list(ids, ids.length);
  switch (event.type) {
    case 'dependencies_changed': {
      const { added, removed, pinned } = event;
      const gained = union(added, pinned);
      const changes = [
        gained.length > 0 && `made the card depend on ${all(gained)}`,
        removed.length > 0 && `removed its dependency on ${all(removed)}`,
      ];
      return `${name} ${changes.filter(Boolean).join(', and ')}.`;
    }
    case 'split_proposed':
      return `${name} proposed these sub-cards: ${event.proposal.split.cards.map(({ title }) => title).join('; ')}.`;
    case 'split_rejected':
      // The comment that keeps the note for the next run tells of it.
      return null;
    case 'split_made':
      if (event.retired.length === 0) return `${name} split the card into ${all(event.made)}.`;
      return `${name} retired ${all(event.retired)}${event.made.length > 0 ? `, and made ${all(event.made)}` : ''}.`;
    case 'joined_goal':
      return `It is a ${event.isPart ? 'part' : 'sub-card'} of ${event.goal}${event.replaces.length > 0 ? `, in place of ${all(event.replaces)}` : ''}.`;
    case 'retired':
      return `${name} retired the card in a new plan for ${event.goal}${event.successors.length > 0 ? `. Its work goes on in ${all(event.successors)}` : ''}.`;
    case 'replan_asked':
      return `${name} asked for a new plan.`;
    case 'goal_reached':
      return null;
    case 'landing_promised':
      return `${event.by.name} asked for the work to land as soon as it is proven.`;
  }
}
