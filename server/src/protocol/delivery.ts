import type { Signature } from './actor.js';
import type { Card } from './card.js';
import type { GateName } from './gates/gate.js';
import { conflict, type Refusal } from './refusal.js';
import type { DeliverySettings } from './settings/delivery.js';

/** What happens to a Done card's commit. It lasts until the card leaves Done, or for good once it has landed. */
export interface Delivery {
  /** The commit that was proven. */
  commit: string;
  /** Where it last met the base, if its move into Done looked. */
  mergeBase?: string;
  /** The gates of that move that were open only by a waiver. */
  waived?: GateName[];
  order?: Order;
  wait?: Wait;
  /** Saved just before the base is moved, and until it is known whether it was. Meanwhile the card cannot leave. */
  push?: Push;
  landing?: Landing;
}

/** What a person, or the board's settings, asked for. Its id is the version of the card that stored it. */
export interface Order {
  id: number;
  goal: 'publish' | 'land';
  by: Signature;
  at: number;
  /** Tries that came to nothing, because the base moved first or the machine failed. */
  setbacks: number;
}

/** Why an order is not being carried out. Other cards go first meanwhile. */
export interface Wait {
  reason: 'delivery';
  /** `retry` ends at `until`, `base` when the base is no longer `commit`, and `person` only when a person retries. */
  on: 'checkout' | 'base' | 'ci' | 'summary' | 'parts' | 'forge' | 'worker' | 'retry' | 'person';
  message: string;
  /** Whether it is shown as the card's attention. */
  needsPerson: boolean;
  commit?: string;
  until?: number;
}

/** A person who edits one more file in the checkout that a card waits for is not to be told of the wait again. */
export const isSameWait = (one: Wait | undefined, other: Wait | undefined) =>
  one !== undefined && one.on !== 'person' && one.on === other?.on && one.needsPerson === other.needsPerson;

/** The card's change, joined with the base. */
export interface Combination {
  commit: string;
  tree: string;
  /** The base before it. */
  onto: string;
}

export interface Push extends Combination {
  /** How the board delivered when it began. Only that way can tell what became of it. */
  by: DeliverySettings['by'];
}

export interface Landing extends Combination {
  /** `hand` is a merge that Sluice did not make. */
  method: 'merge' | 'squash' | 'hand';
  by: string;
  at: number;
  /** Why what landed is not what was proven, if it is not. */
  unproven: string | null;
}

/** The card's pull request. It outlives a send-back, so that the mended commit goes to the same one. */
export interface PullRequestLink {
  number: number;
  url: string;
  state: 'open' | 'closed' | 'merged';
  /** The newest commit that Sluice knows its branch to have. */
  head: string;
  /** When Sluice last gave it a new head. */
  publishedAt?: number;
  /** Digest of what its title and description were written from. */
  described?: string;
  status?: GatesStatus;
  trouble?: Trouble;
}

/** The name of Sluice's own commit status. It is never one of the forge's checks. */
export const GATES_STATUS = 'sluice/gates';

/** What that status says. It is `unknown` from just before it is set until the forge has answered. */
export interface GatesStatus {
  commit: string;
  state: 'passed' | 'pending' | 'unknown';
}

/** The forge would not take an update that nobody ordered, and so has no order to hold up. */
export interface Trouble {
  with: 'status' | 'description';
  tries: number;
  until: number;
}

export type DeliveryState = 'ready' | 'queued' | 'published' | 'landed';

type Delivered = Pick<Card, 'delivery' | 'pullRequest'>;

export const hasLanded = ({ delivery }: Delivered) => delivery?.landing !== undefined;

export const isPublished = ({ delivery, pullRequest }: Delivered) =>
  pullRequest?.state === 'open' && pullRequest.head === delivery?.commit;

export function deliveryStateOf(card: Delivered): DeliveryState | null {
  if (!card.delivery) return null;
  if (hasLanded(card)) return 'landed';
  if (card.delivery.order) return 'queued';
  return isPublished(card) ? 'published' : 'ready';
}

/** Why nothing about the card's proof or its place may change any more, if that is so. */
export function whyFinal({ id, delivery }: Pick<Card, 'id' | 'delivery'>): string | undefined {
  if (delivery?.landing) return `${id} has landed, and that is final.`;
  return delivery?.push && `${id} is being pushed, and may have landed already.`;
}

export function denyFinal(card: Pick<Card, 'id' | 'delivery'>): Refusal | undefined {
  const why = whyFinal(card);
  return why ? conflict(why) : undefined;
}
