import type { Signature } from '../actor.js';
import type { Attention, Card } from '../card.js';
import type { Lane, Workflow } from '../workflow.js';
import type { Split } from './split.js';

/** How a card is tied to others of its board. */
export interface Links {
  /** The cards that must land before work on this one begins. */
  dependsOn?: string[];
  /** Those of them that a person set, and no agent may remove. */
  pinned?: string[];
  /** The goal that it is a sub-card of, and how many goals are above it. */
  parent?: string;
  depth?: number;
  /** The retired cards whose place it takes. */
  replaces?: string[];
  /** A card that has these is a goal. */
  subCards?: string[];
  /** The goal spans repositories, and each of its sub-cards is its part in one. */
  spans?: true;
  isPart?: true;
  /** How often it has been split or given a new plan, and how often an agent has proposed that. */
  rounds?: number;
  proposals?: number;
  proposal?: Proposal;
  /** A person has asked for a new plan. That is the only run that a goal gets. */
  isReplanning?: boolean;
  /** When the goal entered the last lane. */
  reachedAt?: number;
  /** A person wants it landed whenever it is Done. A goal hands this on to its sub-cards. */
  landWhenDone?: Signature;
}

/** A split that waits for a person. Its id is the version of the card that stored it. */
export interface Proposal {
  id: number;
  by: string;
  split: Split;
}

export const isGoal = ({ subCards }: Links) => subCards !== undefined;

/** Every card that this one waits for. A cycle is a path along these. */
export const linksOf = ({ dependsOn = [], subCards = [] }: Links) => [...dependsOn, ...subCards];

/** Whatever ends the wait for a person, such as a retry, withdraws the proposal too. */
export const openProposal = ({ attention, proposal }: Pick<Card, 'attention' | 'proposal'>) =>
  attention?.reason === 'split' ? proposal : undefined;

/** What a card says while it waits for others. The last two ask a person. */
export const LINK_WAITS = ['dependencies', 'held', 'sub_cards', 'sub_card_asks', 'lost_dependency', 'replan'] as const;

export const waitsForCards = (attention: Attention | null) => LINK_WAITS.some((one) => one === attention?.reason);

/** The lane that a card leaves only once its dependencies have landed, even in a workflow that does not name the gate. */
function waitingLane(workflow: Workflow): Lane {
  const { path } = workflow;
  return (
    path.find((lane, place) => lane.exit.includes('dependencies') || path[place + 1]?.entry.includes('dependencies')) ??
    path.find((lane, place) => !lane.builds && path[place + 1]?.builds) ??
    workflow.first
  );
}

export const isPastWaiting = (workflow: Workflow, lane: Lane) =>
  workflow.path.indexOf(lane) > workflow.path.indexOf(waitingLane(workflow));
