import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { attentionOf } from '../../src/protocol/card.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { holdDelivery, reportSetback } from '../../src/protocol/commands/delivery.command.js';
import {
  abandonPush,
  checksToLand,
  confirmLanding,
  judgeCombination,
} from '../../src/protocol/commands/landing.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { orderDelivery } from '../../src/protocol/commands/order.command.js';
import { approveCard, revokeWaiver, waive } from '../../src/protocol/commands/override.command.js';
import { archiveCard, pauseCard, restoreCard, resumeCard } from '../../src/protocol/commands/shelve.command.js';
import { cancelDelivery, retryCard, stopCard, stopWork } from '../../src/protocol/commands/steer.command.js';
import { deliveryStateOf } from '../../src/protocol/delivery.js';
import { commandsDigest } from '../../src/protocol/evidence.js';
import { asksAnew } from '../../src/protocol/inbox.js';
import { activityOf } from '../../src/protocol/narration.js';
import { waivedMetrics } from '../../src/protocol/waiver.js';
import { APPROVAL, PLAN, REPORT, STORY } from '../support/sample.js';
import { actor, World } from './world.js';

const [admin, member, builder, reviewer] = [
  actor('admin', 'admin'),
  actor('member', 'member'),
  actor('builder', 'agent'),
  actor('reviewer', 'agent'),
];
const COMBINATION = { commit: 'joined', tree: 'both', onto: 'p0' };
const FLAKY = { kind: 'metric', name: 'flaky', reason: 'It is being mended.' };

function review(world, tree) {
  world.submit(builder, claimCard);
  world.commit(tree);
  world.edit(builder, { report: REPORT });
  world.submit(builder, moveCard({ to: 'review' }));
  if (world.card.request) world.endCheck(world.beginCheck(), 'pass');
  world.submit(reviewer, claimCard);
  world.edit(reviewer, { review: APPROVAL });
}

function reviewed(settings, tree = 'green') {
  const world = new World({ settings, fields: { story: STORY, plan: PLAN } });
  for (const to of ['todo', 'dev']) world.submit(member, moveCard({ to }));
  review(world, tree);
  return world;
}

function queued(settings) {
  const world = reviewed(settings);
  world.submit(member, moveCard({ to: 'done' }));
  world.submit(member, orderDelivery('land'));
  return world;
}

const orderOf = (world) => world.card.delivery?.order?.id ?? 0;

/** What the checks would report if they began now. */
const beginChecks = (world, tree = COMBINATION.tree) => {
  const { card, board } = world;
  const about = { tree, waived: waivedMetrics(card), commands: commandsDigest(card.sections), summary: '', output: '' };
  const [order, kinds] = [orderOf(world), checksToLand(card, board)];
  return (outcomes = {}) =>
    judgeCombination(
      order,
      'main',
      COMBINATION,
      kinds.map((kind) => ({ kind, ...about, forLanding: true, outcome: outcomes[kind] ?? 'pass' })),
    );
};

test.each([
  [{}, { lane: 'done', delivery: { push: COMBINATION } }],
  [{ fitness: 'fail' }, { lane: 'dev', delivery: null }],
  [
    { fitness: 'base_red', criteria: 'fail' },
    { lane: 'dev', delivery: null },
  ],
  [
    { criteria: 'fault' },
    { lane: 'done', delivery: { wait: { on: 'retry', message: expect.stringMatching(/fault of the machine/) } } },
  ],
  [{ fitness: 'base_unready' }, { lane: 'done', delivery: { wait: { on: 'base', commit: 'p0' } } }],
])('checks of the combination that come out as %j', (outcomes, expected) => {
  const world = queued();
  world.submit(SYSTEM, beginChecks(world)(outcomes));
  expect(world.card).toMatchObject(expected);
  expect(world.card.delivery?.push).toEqual(expected.delivery?.push);
});

test('faults are tried again for 45 minutes, and then ask a person, who alone resets the count', () => {
  const world = queued();
  const pauses = [];
  while (!attentionOf(world.card)) {
    world.submit(SYSTEM, reportSetback(orderOf(world), 'No route to the remote.'));
    pauses.push(Math.round(((world.card.delivery.wait.until ?? world.now) - world.now) / 1000));
  }
  expect(pauses).toEqual([2, 8, 32, 128, 512, 2048, 0]);
  expect(world.submit(builder, retryCard).code).toBe('forbidden');

  world.submit(member, retryCard);
  expect(world.card.delivery).toMatchObject({ order: { setbacks: 0 }, wait: undefined });
});

test('a board that lands by itself stops sending a card round at the cap', () => {
  const world = reviewed({ delivery: { start: 'land' }, supervision: { send_backs: 0 } });
  world.submit(reviewer, moveCard({ to: 'done' }));
  world.board.manual = false;

  world.submit(SYSTEM, beginChecks(world)({ fitness: 'fail' }));

  expect(world.card).toMatchObject({ lane: 'dev', run: null, attention: { reason: 'cap' } });
});

test('approving to land covers that commit alone', () => {
  const world = reviewed({}, 'tampered');
  world.submit(member, approveCard(null, true));
  world.commit('tampered');
  world.edit(admin, { review: APPROVAL });
  world.submit(member, approveCard());
  world.submit(member, moveCard({ to: 'done' }));

  expect(deliveryStateOf(world.card)).toBe('ready');
});

test.each([
  ['everything', stopCard, { state: 'ready', isHeld: false }],
  ['the work', stopWork, { state: 'queued', isHeld: false }],
  ['the delivery', cancelDelivery, { state: 'ready', isHeld: true }],
])('stopping %s', (_, command, expected) => {
  const world = queued();
  world.submit(builder, claimCard);
  world.submit(member, command);
  expect({ state: deliveryStateOf(world.card), isHeld: world.card.run !== null }).toEqual(expected);
});

test('a card that is stopped on its way to Done does not land there', () => {
  const world = reviewed({}, 'tampered');
  world.submit(member, approveCard(null, true));
  world.submit(member, stopCard);
  world.submit(member, moveCard({ to: 'done' }));

  expect(deliveryStateOf(world.card)).toBe('ready');
});

test('asking to land again ends a wait that was for a person, and keeps the place in the queue', () => {
  const world = queued();
  const { order } = world.card.delivery;
  world.submit(SYSTEM, holdDelivery(order.id, { on: 'checkout', message: 'Local edits.', needsPerson: true }));

  world.submit(member, orderDelivery('land'));

  expect(world.card.delivery).toMatchObject({ order, wait: undefined });
});

test('a run that was stopped in Done hides neither the queue nor why the card waits', () => {
  const world = queued();
  const stopped = () => ({ ...world.card, attention: { reason: 'stopped', message: 'Stopped by member.' } });
  expect(activityOf(stopped())).toBe('In the merge queue');

  world.submit(SYSTEM, holdDelivery(orderOf(world), { on: 'checkout', message: 'Local edits.', needsPerson: true }));

  expect([activityOf(stopped()), attentionOf(stopped()).message]).toEqual(['Local edits.', 'Local edits.']);
});

test.each([
  ['stray', 'review'],
  ['green', 'done'],
])('revoking a waiver takes a card out of Done only if it needed it: %s', (tree, lane) => {
  const scope = { kind: 'gate', name: 'scope', reason: 'Agreed.' };
  const world = new World({ fields: { story: STORY, plan: PLAN } });
  for (const to of ['todo', 'dev']) world.submit(member, moveCard({ to }));
  world.submit(admin, waive(scope, []));
  review(world, tree);
  world.submit(member, moveCard({ to: 'done' }));
  world.submit(member, orderDelivery('land'));
  expect(deliveryStateOf(world.card)).toBe('queued');

  world.submit(admin, revokeWaiver(scope));

  expect([world.card.lane, deliveryStateOf(world.card)]).toEqual([lane, lane === 'done' ? 'queued' : null]);
});

test('a wait that is only put in other words asks nobody again', () => {
  const world = queued();
  const asks = ['a.js', 'a.js, b.js'].map((message) => {
    const before = world.card;
    world.submit(SYSTEM, holdDelivery(orderOf(world), { on: 'checkout', message, needsPerson: true }));
    return asksAnew(before, world.card);
  });
  expect(asks).toEqual([true, false]);
  expect(attentionOf(world.card).message).toBe('a.js, b.js');
});

const pick = (list, n) => list[n % list.length];
const anyone = (n) => pick([admin, member, builder], n);
const OUTCOMES = ['pass', 'pass', 'pass', 'pass', 'fail', 'fault', 'base_red'];

const ACTIONS = {
  order: (world, a) => world.submit(anyone(a), orderDelivery('land')),
  steer: (world, a, b) =>
    world.submit(
      anyone(a),
      pick([stopCard, retryCard, pauseCard, resumeCard, resumeCard, archiveCard, restoreCard, restoreCard], b),
    ),
  move: (world, a, b) =>
    world.submit(anyone(a), moveCard({ to: pick(['dev', 'blocked', 'done'], b), reason: 'Because.' })),
  waive: (world, a) => world.submit(admin, a % 2 ? waive(FLAKY, ['flaky']) : revokeWaiver(FLAKY)),
  mend(world) {
    review(world, 'green');
    world.submit(reviewer, moveCard({ to: 'done' }));
  },
  beginChecks: (world, a) => (world.checks = beginChecks(world, a % 5 ? 'both' : 'other')),
  endChecks: (world, a, b) =>
    world.checks && world.submit(SYSTEM, world.checks({ fitness: pick(OUTCOMES, a), criteria: pick(OUTCOMES, b) })),
  settle(world, a) {
    if (!world.card.delivery?.push) return;
    const arrival = { ...COMBINATION, method: 'merge', unproven: null };
    world.submit(
      SYSTEM,
      a % 2 ? confirmLanding(orderOf(world), arrival) : abandonPush(orderOf(world), { baseHasMoved: true }),
    );
  },
};

test("a push begins only at a person's word and on passes of its very files, holds the card in Done, and lands once", () => {
  const often = ['order', 'beginChecks', 'endChecks', 'beginChecks', 'endChecks', 'settle'];
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(ACTIONS), ...often), fc.nat(1000), fc.nat(1000)), {
    maxLength: 40,
    size: 'max',
  });
  let landings = 0;
  const sound = fc.property(steps, (sequence) => {
    const world = queued();
    for (const [action, a, b] of sequence) {
      const [before, seen] = [world.card, world.evidence.length];
      ACTIONS[action](world, a, b);
      const { card } = world;
      if (card.delivery?.push && !before.delivery?.push) {
        const passed = { outcome: 'pass', tree: 'both', waived: waivedMetrics(card) };
        expect(world.evidence.slice(seen)).toMatchObject([passed, passed]);
        expect(card).toMatchObject({
          archived: false,
          delivery: { order: { by: { role: expect.stringMatching(/admin|member/) } } },
        });
        expect(card.pausedBy).toBeUndefined();
      }
      if (before.delivery?.push) expect(card).toMatchObject({ lane: 'done', archived: false, waivers: before.waivers });
      if (before.delivery?.landing)
        expect(card).toMatchObject({ lane: 'done', delivery: before.delivery, waivers: before.waivers });
    }
    landings += Number(deliveryStateOf(world.card) === 'landed');
  });
  fc.assert(sound, { seed: 20270102, numRuns: 200 });
  expect(landings).toBeGreaterThan(20);
});
