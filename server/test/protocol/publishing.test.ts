import { SYSTEM } from '../../src/protocol/actor.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { orderDelivery } from '../../src/protocol/commands/order.command.js';
import {
  recordPublication,
  recordStatus,
  reportFault,
  reportTrouble,
  tendOrder,
} from '../../src/protocol/commands/publish.command.js';
import { jobsAfter } from '../../src/protocol/jobs.js';
import { waitAfterRefusal, waitForFirstCheck } from '../../src/protocol/merge-waits.js';
import { choreOf, publishingDue } from '../../src/protocol/publishing.js';
import { describedAs } from '../../src/protocol/request-text.js';
import { actor, World } from './world.js';

const lead = actor('lead', 'member');
const choreIn = ({ card, board, now }) => choreOf(card, board, now);
const dueIn = ({ card, board, now }) => publishingDue(card, board, now);

function ordered(goal = 'publish', progress = {}) {
  const world = new World({ settings: { delivery: { by: 'pull_request' } } });
  world.card = { ...world.card, lane: 'done', delivery: { commit: 'c1' }, ...progress };
  world.submit(lead, orderDelivery(goal));
  return world;
}

function opened(goal) {
  const world = ordered(goal);
  world.submit(SYSTEM, recordPublication({ number: 1, url: '', commit: 'c1', described: describedAs(world.card) }));
  return world;
}

test('an order to land reaches the merge queue only once its status is green', () => {
  const world = opened('land');
  const before = world.card;
  expect(choreIn(world)).toEqual({ do: 'status', status: { commit: 'c1', state: 'passed' } });

  world.submit(SYSTEM, recordStatus({ commit: 'c1', state: 'passed' }));

  expect(dueIn(world)).toBeNull();
  expect(jobsAfter(world.board, before, world.card, world.now)).toMatchObject([{ kind: 'land' }]);
});

test.each(['passed', 'unknown'])('a status that is %s is taken back when the card leaves Done', (state) => {
  const world = opened();
  world.submit(SYSTEM, recordStatus({ commit: 'c1', state }));

  world.submit(lead, moveCard({ to: 'dev', reason: 'Round the price.' }));
  expect(choreIn(world)).toEqual({ do: 'status', status: { commit: 'c1', state: 'pending' } });

  for (let tries = 0; tries < 40; tries++) world.submit(SYSTEM, reportTrouble('status', { cause: 'It is down.' }));
  expect(dueIn(world)).toBe(world.now + 5 * 60_000);
  world.submit(SYSTEM, recordStatus({ commit: 'c1', state: 'pending' }));
  expect(dueIn(world)).toBeNull();
});

test('a green commit that is no longer the head loses its status before the head gets one', () => {
  const world = opened();
  world.submit(SYSTEM, recordStatus({ commit: 'c1', state: 'passed' }));
  world.card = { ...world.card, pullRequest: { ...world.card.pullRequest, head: 'c2' } };

  expect(choreIn(world).status).toEqual({ commit: 'c1', state: 'pending' });
  world.submit(SYSTEM, recordStatus({ commit: 'c1', state: 'pending' }));
  expect(choreIn(world).status).toEqual({ commit: 'c2', state: 'pending' });
});

test('publishing waits for the run that writes the summary, until that ends or 15 minutes have passed', () => {
  const world = ordered('publish', { run: { agent: 'agent', holder: { name: 'pr-publisher' }, wroteSection: false } });
  world.submit(SYSTEM, tendOrder);

  expect(world.card.delivery.wait.message).toMatch(/^Waiting for pr-publisher/);
  expect(choreIn({ ...world, now: dueIn(world) - 1 }).do).toBe('await_summary');
  expect(choreIn({ ...world, now: world.now + 15 * 60_000 }).do).toBe('publish');
  expect(dueIn({ ...world, card: { ...world.card, run: null } })).toBe(world.now);
});

test('a landing gives CI two minutes from the publication to begin', () => {
  const { card, now } = opened('land');
  expect(waitForFirstCheck(card, now + 119_000)).toMatchObject({ on: 'ci', needsPerson: false, until: now + 120_000 });
  expect(waitForFirstCheck(card, now + 120_000)).toBeNull();
});

test('a merge that is refused is tried once more, however much news comes first, and then asks a person', () => {
  const { card } = opened('land');
  const refuse = (wait, reason, now) => waitAfterRefusal({ ...card, delivery: { wait } }, reason, now);

  const first = refuse(undefined, 'Still checking', 0);
  expect(first).toMatchObject({ needsPerson: false, until: 30_000 });
  expect(refuse(first, 'Still checking', 1000)).toEqual(first);
  const second = refuse(first, 'Not approved', 30_000);
  expect([second.needsPerson, second.until]).toEqual([true, undefined]);
  expect(refuse(second, 'Not approved', 90_000)).toEqual(second);
  expect(refuse(second, 'Still checking', 90_000).until).toBe(120_000);
});

test('a rate limit uses up no try, and the seventh fault asks a person', () => {
  const world = ordered();
  const fail = (fault) => world.submit(SYSTEM, reportFault(world.card.delivery.order.id, { cause: 'No.', ...fault }));

  fail({ limitedUntil: 99_000 });
  expect([dueIn(world), world.card.delivery.order.setbacks]).toEqual([99_000, 0]);
  const pauses = Array.from({ length: 6 }, () => (fail(), dueIn(world) - world.now));
  expect(pauses).toEqual([2000, 8000, 32_000, 128_000, 512_000, 2_048_000]);
  fail();
  expect([dueIn(world), world.card.delivery.wait.needsPerson]).toEqual([null, true]);
});

test('an order to publish is cancelled if the board stops delivering by pull request', () => {
  const world = ordered();
  world.board.settings = {};

  world.submit(SYSTEM, tendOrder);

  expect(world.card.delivery.order).toBeUndefined();
});

test('a status that is still owed holds up no landing by push', () => {
  const world = opened('land');
  world.board.settings = {};

  expect(choreIn(world)).toBeNull();
});
