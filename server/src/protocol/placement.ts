import { difference, partition, sortBy } from 'es-toolkit';
import type { BoardRules } from './board.js';
import { wantsSlot, type Card } from './card.js';
import { castingsLeft } from './casting.js';
import { tidyLabels, type Offer } from './offer.js';
import { digest, list } from './text.js';

// Which of a team's workers takes what, and what a card says when none does.

export interface Candidate {
  id: string;
  name: string;
  standing: 'up' | 'draining' | 'cut off' | 'away';
  offer: Offer;
  /** Its runs, and those of them that wait for a person. Left out where room does not matter. */
  load?: { runs: number; parked: number };
}

/** What some work asks of a worker. */
export interface Demand {
  labels: string[];
  executor: string;
  repository: string;
  /** Any one will do, and the first is best. None if the work needs no agent. */
  agents: string[];
}

type Site = BoardRules & { executor: string; repositoryKey: string };

export type Waiter = Pick<Card, 'id' | 'lane' | 'worker' | 'run' | 'request' | 'failures'>;

/** With a card, it is also what its queued run asks. Agents that are `paused` by a usage limit come last. */
export function demandOf(board: Site, card?: Waiter, paused: string[] = []): Demand {
  // A provisional run may yet fall to a specialist with other agents.
  const isCast = card?.run?.state === 'queued' && !card.run.isProvisional;
  const agents = isCast ? castingsLeft(card, board).map(({ agent }) => agent) : [];
  return {
    labels: tidyLabels(board.settings.workers?.labels),
    executor: board.executor,
    repository: board.repositoryKey,
    agents: partition(agents, (id) => !paused.includes(id)).flat(),
  };
}

export const NO_WORKER = 'No worker is taking work. Start one with: sluice worker';

const troubleOf = ({ troubles }: Offer, { repository }: Demand) =>
  troubles.find((trouble) => trouble.repository === repository);

/** Each with what is said, after "No worker", of those that come as far as this one and fail it. */
const TESTS: [(offer: Offer, demand: Demand) => boolean, (demand: Demand, offer: Offer) => string][] = [
  [
    (offer, { labels }) => difference(labels, offer.labels).length === 0,
    ({ labels }) => `has the label${labels.length > 1 ? 's' : ''} ${list(labels)}`,
  ],
  [
    (offer, { executor }) => offer.executors.includes(executor),
    ({ executor }) => `has a working ${executor === 'container' ? 'container engine' : executor}`,
  ],
  [
    (offer, { agents }) => agents.length === 0 || agents.some((agent) => offer.agents.includes(agent)),
    ({ agents }) => `has the agent ${agents.join(' or ')}`,
  ],
  [
    (offer, demand) => !troubleOf(offer, demand),
    (demand, offer) => `has a copy of the repository: ${troubleOf(offer, demand)?.message}`,
  ],
];

export const isFit = (offer: Offer, demand: Demand) => TESTS.every(([passes]) => passes(offer, demand));

export const hasRoom = ({ offer, load }: Candidate) => (load?.runs ?? 0) < offer.capacity;

const isJammed = ({ offer, load }: Candidate) => (load?.parked ?? 0) >= offer.capacity;

/**
 * Those that may take new work, the least loaded first. Among equals a key gets the same order on every node. The
 * fallback agent is for when no worker has the first choice, and not for when those that have it are full.
 */
export function takersOf(workers: Candidate[], demand: Demand, key: string): Candidate[] {
  const fit = workers.filter(({ standing, offer }) => standing === 'up' && isFit(offer, demand));
  const best = demand.agents.find((agent) => fit.some(({ offer }) => offer.agents.includes(agent)));
  return sortBy(
    fit.filter(({ offer }) => best === undefined || offer.agents.includes(best)),
    [({ load, offer }) => (load?.runs ?? 0) / offer.capacity, ({ id }) => digest(key + id)],
  );
}

/** Undefined if there is a taker. */
export function whyNoTaker(workers: Candidate[], demand: Demand): string | undefined {
  let left = workers.filter(({ standing }) => standing === 'up').map(({ offer }) => offer);
  const { length: all } = left;
  if (all === 0)
    return workers.some(({ standing }) => standing === 'cut off') ? 'No worker can reach Redis' : NO_WORKER;
  for (const [passes, lack] of TESTS) {
    const [some] = left;
    const which = left.length < all ? ' that is otherwise fit' : '';
    left = left.filter((offer) => passes(offer, demand));
    if (some && left.length === 0) return `No worker${which} ${lack(demand, some)}`;
  }
  return undefined;
}

/** The worker on which the card's queued run may start now. */
export function seatFor({ id, worker }: Waiter, workers: Candidate[], demand: Demand): Candidate | undefined {
  const allowed = worker === undefined ? workers : workers.filter((one) => one.id === worker);
  return takersOf(allowed, demand, id).find(hasRoom);
}

/** A move costs the card its ignored files and its agent's session, so it moves only if another worker is fit. */
export function mustMove({ id, worker, run }: Waiter, workers: Candidate[], demand: Demand): boolean {
  const own = workers.find((one) => one.id === worker);
  if (own?.standing !== 'up' || run?.state === 'running' || isFit(own.offer, demand)) return false;
  return takersOf(workers, demand, id).length > 0;
}

/** What a card waits for, if that is a worker. A run that only waits its turn has nothing to add. */
export function whyWaiting(card: Waiter, workers: Candidate[], demand: Demand): string | undefined {
  const { id, worker, run, request } = card;
  const own = workers.find((one) => one.id === worker);
  if (own?.standing === 'away') return `Its worker ${own.name} is away. The card moves if it stays away`;
  if (own?.standing === 'cut off') return `Its worker ${own.name} cannot reach Redis`;
  if (run?.hold || run?.state === 'running' || !(request ?? wantsSlot(run))) return undefined;
  // One that drains still runs its own cards' checks.
  if (own?.standing === 'draining')
    return request ? undefined : `Its worker ${own.name} is draining, and hands the card over`;
  if (own && !isFit(own.offer, demand))
    return whyNoTaker(workers, demand) ?? `Its worker ${own.name} is no longer fit for it, and hands it over`;

  const takers = own ? [own] : takersOf(workers, demand, id);
  if (takers.length === 0) return whyNoTaker(workers, demand);
  if (request) return undefined;
  if (takers.every(isJammed)) {
    const names = list(takers.map(({ name }) => name));
    return `Every agent that there is room for on ${names} waits for a person, on this board or another`;
  }
  return own && !hasRoom(own) ? `Its worker ${own.name} is full` : undefined;
}
