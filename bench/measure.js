/**
 * Calls `step(client, round)` from this many clients at once, each waiting for its last answer, for a fixed time after a
 * warm-up. It throws if any step does, so a refusal is never counted as work done.
 */
export async function measure(clients, step, { seconds = 4, warmUp = 1.5 } = {}) {
  const times = [];
  const from = performance.now() + warmUp * 1000;
  const until = from + seconds * 1000;
  await Promise.all(
    Array.from({ length: clients }, async (_, client) => {
      // An even number of rounds leaves a card that goes back and forth where it began.
      for (let round = 0; round % 2 === 1 || performance.now() < until; round++) {
        const began = performance.now();
        await step(client, round);
        const ended = performance.now();
        if (ended >= from && ended < until) times.push(ended - began);
      }
    }),
  );
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.floor(share * (times.length - 1))];
  return { rate: times.length / seconds, p50: at(0.5), p99: at(0.99) };
}

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

export const kilobytes = (bytes, digits = 0) => `${(bytes / 1000).toFixed(digits)} KB`;

export function report(work, figures, target = '') {
  const { rate, p50, p99 } = figures;
  const text =
    typeof figures === 'string' ? figures : `${rate.toFixed(0)}/s, p50 ${p50.toFixed(1)} ms, p99 ${p99.toFixed(1)} ms`;
  console.log(`${work.padEnd(58)} ${text.padEnd(38)} ${target && `target: ${target}`}`.trimEnd());
}

/** The files of a repository of this size. */
export const sources = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, file) => [`src/${file % 200}/${file}.js`, `// ${file}\n`.repeat(100)]),
  );
