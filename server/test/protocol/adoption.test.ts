import { briefFor } from '../../src/protocol/brief.js';
import { adoptSession } from '../../src/protocol/commands/adopt.command.js';
import { unbornCard } from '../../src/protocol/evolve.js';
import { Refusal } from '../../src/protocol/refusal.js';
import { readBranch } from '../../src/protocol/sessions/adoption.js';
import { actor, World } from './world.js';

const owner = actor('owner', 'member');
const WORK = { branch: 'discounts', commit: 'c'.repeat(40), mergeBase: 'b'.repeat(40), count: 2 };

function adopted(work, options) {
  const world = new World(options);
  world.card = unbornCard('T', 1, { actor: owner, now: 0 });
  const answer = world.submit(owner, adoptSession({ title: 'A card' }, { sessionKey: 'k', agent: 'claude', work }));
  return { ...world, answer };
}

test('an adopted card is born like any other, with its owner as an author only if it brings commits', () => {
  const { card } = adopted(WORK, { manual: false });
  expect(card).toMatchObject({ lane: 'backlog', due: true, authors: ['owner'], floor: WORK.mergeBase, waivers: [] });
  expect(adopted(null).card).toMatchObject({ lane: 'backlog', authors: [], floor: null });
});

test("each lane's brief tells of the work, and none repeats the branch's name", () => {
  const { card, board } = adopted(WORK);
  const briefIn = (lane) => briefFor({ ...card, lane }, board.workflow, { baseCommit: '', checks: [], comments: [] });
  expect(briefIn('backlog')).toContain('Take the criteria from the request');
  expect(briefIn('todo')).toContain('must still fail on the base');
  expect(briefIn('dev')).toContain('add the tests that are missing');
  expect(briefIn('review')).toContain('their 2 commits, up to cccccccccccc');
  expect(briefIn('review')).not.toContain('discounts');
});

test.each([
  [' feature/折扣\r\n', 'feature/折扣'],
  ['\uFEFFrefs/heads/Fix#12', 'Fix#12'],
  ['HEAD', null],
  ['', null],
])('the branch %j is %j', (typed, name) => expect(readBranch(typed)).toBe(name));

const HOSTILE = '-f|a..b|a:b|a b|*|a?|a[b]|a^|a~1|@|@{-1}|a\\b|/a|a/|a//b|.a|a/.b|a.|a.lock|a.lock/b|a\nb|a\0|a\u202Eb';

test.each([...HOSTILE.split('|'), 'a'.repeat(256)])('%j is no branch', (name) => {
  expect(readBranch(name)).toBeInstanceOf(Refusal);
});
