import { setTimeout as delay } from 'node:timers/promises';

/** Looks again until `look` finds something, and returns it. Undefined if the time runs out first. */
export async function within(seconds, look, everyMs = 50) {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const found = await look();
    if (found) return found;
    if (performance.now() > deadline) return undefined;
    await delay(everyMs);
  }
}
