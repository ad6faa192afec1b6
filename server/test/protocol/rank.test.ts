import fc from 'fast-check';
import { lastRank, RANK, rankIn } from '../../src/protocol/rank.js';

const NOW = 1_800_000_000_000;

/** Drops cards between two that were made in the same millisecond. `placeOf` gives each one's index. */
function drop(count, placeOf) {
  const lane = [lastRank(1, NOW), lastRank(2, NOW)];
  for (let n = 0; n < count; n++) {
    const at = placeOf(n, lane.length);
    const rank = rankIn({ above: lane[at - 1], below: lane[at] }, n + 3, NOW);
    lane.splice(at, 0, rank);
  }
  return lane;
}

const isInOrder = (lane) => lane.every((rank, at) => RANK.test(rank) && (at === 0 || lane[at - 1] < rank));

test.each([
  ['at the top', () => 0],
  ['behind one card', () => 1],
  ['in front of one card', (_, length) => length - 1],
  ['at the end', (_, length) => length],
])('5,000 drops %s keep their order, and their ranks stay short', (_, placeOf) => {
  const lane = drop(5000, placeOf);

  expect(lane).toHaveLength(5002);
  expect(isInOrder(lane)).toBe(true);
  expect(Math.max(...lane.map(({ length }) => length))).toBeLessThanOrEqual(60);
  expect(lane.at(-1) < lastRank(1, NOW + 1)).toBe(true);
});

test('drops that each fall between the last two lengthen a rank by a digit in three, up to a limit', () => {
  const lane = drop(1000, (n) => 1 + Math.ceil(n / 2));
  const long = '1'.repeat(2376);

  expect(isInOrder(lane)).toBe(true);
  expect(Math.max(...lane.map(({ length }) => length))).toBeLessThan(450);
  expect(rankIn({ above: long + lastRank(1, NOW), below: long + lastRank(2, NOW) }, 3, NOW)).toBeUndefined();
});

test('any drops keep their order', () => {
  const anywhere = fc.property(fc.array(fc.nat(6), { size: 'medium' }), (places) =>
    isInOrder(drop(places.length, (n, length) => Math.min(places[n], length))),
  );
  expect(() => fc.assert(anywhere, { seed: 20270102 })).not.toThrow();
});
