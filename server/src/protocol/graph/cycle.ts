import { conflict, type Refusal } from '../refusal.js';

/** For each card, the cards that it waits for. */
export type Edges = ReadonlyMap<string, readonly string[]>;

/** The shortest path from a card back to itself, with the card at both ends. */
function cycleThrough(start: string, edges: Edges): string[] | undefined {
  const cameFrom = new Map<string, string>();
  const queue = [start];
  for (const card of queue) {
    for (const next of edges.get(card) ?? []) {
      if (next === start) {
        const path = [start];
        for (let step: string | undefined = card; step !== undefined; step = cameFrom.get(step)) path.push(step);
        return path.reverse();
      }
      if (cameFrom.has(next)) continue;
      cameFrom.set(next, card);
      queue.push(next);
    }
  }
  return undefined;
}

/** `changed` are the cards that have gained links. Any new cycle goes through one of them. */
export function denyCycle(changed: string[], edges: Edges): Refusal | undefined {
  for (const card of changed) {
    const path = cycleThrough(card, edges);
    if (path) return conflict(`That would make a cycle, in which each card waits for the next: ${path.join(' → ')}.`);
  }
  return undefined;
}
