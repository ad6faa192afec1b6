import { median } from '../measure.js';

/** A trial that has taken this long, with the setting of its scene, gets no more rounds. */
const ENOUGH_MS = 1500;

/** Throws unless the table has a row for each name. */
export function requireRows(kind, names, table) {
  const missing = names.filter((name) => !(name in table));
  if (missing.length > 0)
    throw new Error(`bench/operations has no row for: ${missing.map((name) => `${kind} ${name}`).join(', ')}`);
}

/**
 * Plays a trial on each stage in turn, so that the machine's load falls on both alike. `play(stage, timed)` sets the scene,
 * passes `timed` the call, and returns the answer's text.
 */
export async function compare(stages, { title, rounds, play }) {
  const sides = stages.map(() => ({ times: [], bytes: 0 }));
  const until = performance.now() + ENOUGH_MS;
  for (let round = 0; round < rounds && (round === 0 || performance.now() < until); round++) {
    for (const [place, side] of sides.entries()) {
      const timed = async (call) => {
        const began = performance.now();
        const answer = await call();
        side.times.push(performance.now() - began);
        return answer;
      };
      const text = await play(stages[place], timed).catch((cause) =>
        Promise.reject(new Error(`${title} failed`, { cause })),
      );
      side.bytes = Buffer.byteLength(text);
    }
  }
  // The first call of several loads code and fills caches.
  const [small, large] = sides.map(({ times, bytes }) => ({
    ms: median(times.length > 1 ? times.slice(1) : times),
    bytes,
  }));
  return { title, small, large };
}

const line = (title, ...columns) => console.log(title.padEnd(58) + columns.map((text) => text.padStart(12)).join(''));

export const printHeading = (title = '') => line(title, 'small', 'large', 'ratio', 'answer');

export function print({ title, small, large }) {
  const times = (ratio) => `× ${ratio.toFixed(1)}`;
  const answer = small.bytes > 0 ? times(large.bytes / small.bytes) : '';
  line(title, `${small.ms.toFixed(1)} ms`, `${large.ms.toFixed(1)} ms`, times(large.ms / small.ms), answer);
}

export function printWorst(results) {
  for (const [title, badness] of [
    ['the ten that the large board slows most', ({ small, large }) => large.ms - small.ms],
    ['the ten slowest', ({ large }) => large.ms],
  ]) {
    console.log();
    printHeading(title);
    for (const result of results.toSorted((a, b) => badness(b) - badness(a)).slice(0, 10)) print(result);
  }
}
