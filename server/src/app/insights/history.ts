import type { CardEvent } from '../../protocol/events.js';
import type { CheckEvidence } from '../../protocol/evidence.js';
import type { Reported } from '../../protocol/usage.js';
import { dayOf } from './period.js';

export type PastEvent = CardEvent & { at: number };

/** The only events that the figures read. */
export const COUNTED_EVENTS = [
  'created',
  'moved',
  'refitted',
  'move_refused',
  'request_refused',
  'archived',
  'restored',
  'claimed',
  'landed',
] satisfies CardEvent['type'][];

export type PastCheck = CheckEvidence & { detail: unknown };

/** One that started. */
export interface PastRun extends Reported {
  agent: string;
  state: string;
}

/** All that the figures know of a card. Each list is oldest first. */
export interface History {
  events: PastEvent[];
  checks: PastCheck[];
  runs: PastRun[];
  /** It only gathers sub-cards, which do its work. */
  isGoal: boolean;
  /** The id of the board's last lane, for moves that were stored before they told whether they finish the card. */
  lastLane: string;
}

/** One thing that a card adds to a figure, on one day. */
export interface Mark {
  kind: MarkKind;
  name: string;
  day: number;
  value: number;
}

/**
 * | Kind                                | Name                         | Value                     |
 * | ----------------------------------- | ---------------------------- | ------------------------- |
 * | `stay`                              | A lane, or `FINISHED`        | The day on which it ended |
 * | `leave`                             | The same                     |                           |
 * | `done`                              | `first_pass` or `reworked`   | The cycle time in seconds |
 * | `bounce`                            | `FROM>TO`                    |                           |
 * | `refusal`                           | A gate                       |                           |
 * | `score`                             | A dimension, or `ALL`        | From 0 to 100             |
 * | `flake`                             | A check                      |                           |
 * | `overrun`                           | A file                       |                           |
 * | `cost`, `part_cost`, `unknown_cost` | An agent, or `ALL`           | The dollars that are known |
 */
export type MarkKind = 'stay' | 'leave' | 'done' | 'bounce' | 'refusal' | 'score' | 'flake' | 'overrun' | CostKind;

export const COST_KINDS = ['cost', 'part_cost', 'unknown_cost'] as const;
export type CostKind = (typeof COST_KINDS)[number];

export const ALL = '';

/** Where a card is once it is done or has landed, whatever the last lane is called then or now. */
export const FINISHED = '';

/** A name is part of a key in Postgres, which holds no NUL and at most 2,700 bytes. */
export const storedName = (name: string) => name.replaceAll('\0', '').slice(0, 600).toWellFormed();

export const mark = (kind: MarkKind, name: string, at: number, value = 0): Mark => ({
  kind,
  name: storedName(name),
  day: dayOf(at),
  value,
});
