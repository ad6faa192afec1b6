import { specOf } from '../../src/protocol/evidence.js';
import { endsFlaky, whyStale } from '../../src/protocol/standing.js';
import { World } from './world.js';

const { card } = new World();
const subject = { commit: 'c1', tree: 't1', baseTree: 'b1' };
const change = { ...subject, policy: { usable: true, digest: 'p1' } };
const fitness = { kind: 'fitness', ...subject, policy: 'p1', waived: [], outcome: 'pass', at: 1 };
const review = { kind: 'review', ...subject, spec: specOf(card.sections) };

test('a check outlives a new commit of the same files, and a review does not', () => {
  const amended = { ...change, commit: 'c2' };

  expect(whyStale(fitness, card, amended)).toBeNull();
  expect(whyStale(review, card, amended)).toBe('The card is now at c2.');
  expect(whyStale(fitness, card, { ...amended, tree: 't2' })).toBe('The card is now at c2.');
});

test('new rules make a check stale, unless its commit was delivered', () => {
  const ruled = { ...change, policy: { usable: true, digest: 'p2' } };

  expect(whyStale(fitness, card, ruled)).toContain('rules');
  expect(whyStale(fitness, { ...card, delivery: { commit: 'c1' } }, ruled)).toBeNull();
});

test('a pass is flaky only after a failure on the same files', () => {
  const failure = { ...fitness, outcome: 'fail' };

  expect(endsFlaky([failure, review, fitness], card)).toBe(true);
  expect(endsFlaky([{ ...failure, tree: 't0' }, fitness], card)).toBe(false);
});
