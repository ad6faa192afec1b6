import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { failRun } from '../../src/protocol/commands/failure.command.js';
import {
  assignWorker,
  hasLeft,
  noteWorkerWait,
  onWorker,
  releaseCard,
} from '../../src/protocol/commands/worker.command.js';
import { jobsAfter } from '../../src/protocol/jobs.js';
import { activityOf } from '../../src/protocol/narration.js';
import { demandOf, isFit, mustMove, seatFor, takersOf, whyNoTaker, whyWaiting } from '../../src/protocol/placement.js';
import { actor, slotFor, World } from './world.js';

const worker = (id, { standing = 'up', runs = 0, parked = 0, ...offer } = {}) => ({
  id,
  name: id,
  standing,
  load: { runs, parked },
  offer: { labels: [], capacity: 2, agents: ['agent'], executors: ['sandbox'], running: 0, troubles: [], ...offer },
});

/** A card whose refiner is queued. */
function queued(settings = {}, on?) {
  const world = new World({ manual: false, settings });
  Object.assign(world.board, { executor: 'sandbox', repositoryKey: 'T' });
  world.submit(SYSTEM, advanceCard);
  if (on) world.submit(SYSTEM, assignWorker(on));
  return world;
}

const start = (world, on, agents?) => world.submit(SYSTEM, onWorker(on, slotFor(world.card.run.id, { agents }), 'no'));
const ask = (question, { board, card }, workers, paused?) => question(card, workers, demandOf(board, card, paused));

describe('a run that is queued', () => {
  test('goes to the worker that is least loaded for its size', () => {
    const workers = [worker('a', { runs: 1 }), worker('b', { runs: 2, capacity: 8 }), worker('c', { runs: 2 })];
    expect(ask(seatFor, queued(), workers).id).toBe('b');
  });

  test('stays with its worker, even one that is full', () => {
    expect(ask(seatFor, queued({}, 'a'), [worker('a', { runs: 1 }), worker('b')]).id).toBe('a');
    expect(ask(seatFor, queued({}, 'a'), [worker('a', { runs: 2 }), worker('b')])).toBeUndefined();
  });

  test('falls back only if no worker has the first agent, or that one is paused or has failed', () => {
    const world = queued({ fallback: 'other' });
    const [first, second] = [worker('a', { runs: 1 }), worker('b', { agents: ['other'] })];
    expect(ask(seatFor, world, [first, second]).id).toBe('a');
    expect(ask(seatFor, world, [worker('a', { runs: 2 }), second])).toBeUndefined();
    expect(ask(seatFor, world, [second]).id).toBe('b');
    expect(ask(seatFor, world, [first, second], ['agent']).id).toBe('b');

    start(world, 'a');
    world.submit(SYSTEM, failRun(world.card.run.id, { kind: 'not_signed_in', cause: 'No key.' }));
    expect(ask(mustMove, world, [first, second])).toBe(true);
  });

  test('starts with an agent that its worker has, and is declined by one that has none', () => {
    const world = queued({ fallback: 'other' });
    expect(start(world, 'a', [])).toBe('declined');
    expect(world.card).toMatchObject({ run: { state: 'queued' }, failures: [] });
    expect(world.card.worker).toBeUndefined();
    expect(start(world, 'a', ['other']).agent).toBe('other');
    expect(world.card.worker).toBe('a');
  });

  test('moves from a worker that is unfit only if another is fit, and never while it runs', () => {
    const world = queued({ workers: { labels: ['GPU'] } }, 'a');
    const workers = [worker('a'), worker('b', { labels: ['gpu'], runs: 2 })];
    expect(ask(mustMove, world, workers.slice(0, 1))).toBe(false);
    expect(ask(mustMove, world, workers)).toBe(true);
    start(world, 'a');
    expect(ask(mustMove, world, workers)).toBe(false);
  });
});

describe('a card that waits', () => {
  const gpu = { labels: ['gpu'] };
  const trouble = { troubles: [{ repository: 'T', message: 'No such folder.' }] };

  test.each([
    [undefined, [worker('a', { ...gpu, standing: 'draining' })], 'No worker is taking work'],
    [undefined, [worker('a')], 'No worker has the label gpu'],
    [undefined, [worker('a', { ...gpu, executors: ['host'] })], 'No worker has a working sandbox'],
    [undefined, [worker('a'), worker('b', { ...gpu, agents: [] })], 'otherwise fit has the agent agent'],
    [undefined, [worker('a', { ...gpu, ...trouble })], 'No worker has a copy of the repository: No such folder.'],
    [undefined, [worker('a', { ...gpu, runs: 2, parked: 2 }), worker('b')], 'room for on a waits for a person'],
    ['a', [worker('a', { standing: 'away' }), worker('b', gpu)], 'Its worker a is away'],
    ['a', [worker('a', { standing: 'cut off' }), worker('b', gpu)], 'Its worker a cannot reach Redis'],
    [undefined, [worker('a', { ...gpu, standing: 'cut off' })], 'No worker can reach Redis'],
    ['a', [worker('a', { standing: 'draining' })], 'Its worker a is draining'],
    ['a', [worker('a', { ...gpu, runs: 2, parked: 1 }), worker('b', gpu)], 'Its worker a is full'],
    ['a', [worker('a', { ...gpu, runs: 2, parked: 2 }), worker('b', gpu)], 'room for on a waits for a person'],
    ['a', [worker('a'), worker('b', gpu)], 'Its worker a is no longer fit'],
    ['a', [worker('a')], 'No worker has the label gpu'],
  ])('says why (%#)', (on, workers, reason) => {
    expect(ask(whyWaiting, queued({ workers: gpu }, on), workers)).toContain(reason);
  });

  test('says nothing of a jam on one worker while another works', () => {
    const workers = [worker('a', { runs: 2, parked: 2 }), worker('b', { runs: 2 })];
    expect(ask(whyWaiting, queued(), workers)).toBeUndefined();
  });

  test('shows the reason until its run starts, and takes none that comes late', () => {
    const world = queued();
    const note = noteWorkerWait(world.card.version, 'Its worker a is full');
    world.submit(SYSTEM, note);
    expect(activityOf(world.card)).toBe('Its worker a is full');
    start(world, 'a');
    world.submit(SYSTEM, note);
    expect(world.card.workerWait).toBeUndefined();
  });
});

test('work has either a fit taker or a reason, whatever the order of the roster', () => {
  const some = (...words) => fc.subarray(words);
  const offers = fc.record({
    standing: fc.constantFrom('up', 'up', 'draining', 'cut off', 'away'),
    labels: some('x', 'y'),
    agents: some('p', 'q'),
    executors: some('sandbox', 'host'),
    troubles: some({ repository: 'T', message: 'Gone.' }, { repository: 'U', message: 'Gone.' }),
  });
  const property = fc.property(fc.array(offers), some('x', 'y'), some('p', 'q'), (all, labels, agents) => {
    const workers = all.map((offer, index) => worker(`w${index}`, offer));
    const demand = { labels, agents, executor: 'sandbox', repository: 'T' };
    const takers = takersOf(workers, demand, 'T-1');
    expect(takers.every(({ standing, offer }) => standing === 'up' && isFit(offer, demand))).toBe(true);
    expect(whyNoTaker(workers, demand) === undefined).toBe(takers.length > 0);
    expect(takersOf(workers.toReversed(), demand, 'T-1')).toEqual(takers);
  });
  fc.assert(property, { seed: 8 });
});

describe('a card and its worker', () => {
  const saved = { checkpoint: 2, uncommitted: 1 };
  const release = (world, how, card = world.card) => world.submit(SYSTEM, releaseCard({ card, name: 'a', how, saved }));

  test("another worker can neither start the card's run nor take the card", () => {
    const world = queued({}, 'a');
    expect(start(world, 'b')).toBe('no');
    world.submit(SYSTEM, assignWorker('b'));
    expect(world.card).toMatchObject({ worker: 'a', run: { state: 'queued' } });
  });

  test('a worker that is gone loses its run, and a checkpoint stands for the work', () => {
    const world = queued();
    start(world, 'a');
    const before = world.card;
    expect(release(world, 'gone')).toBe(true);
    expect(world.card).toMatchObject({ run: { state: 'queued' }, restarts: 1, standIn: { ...saved, why: 'handover' } });
    expect(jobsAfter(world.board, before, world.card, 0).map(({ kind }) => kind)).toContain('dispatch');
    expect(hasLeft(world.card, 'a')).toBe(true);
    start(world, 'b');
    expect([hasLeft(world.card, 'a'), hasLeft(world.card, 'b')]).toEqual([true, false]);
  });

  test('a claim lapses with its worker', () => {
    const world = new World();
    world.submit(actor('builder', 'agent'), onWorker('a', claimCard, 'no'));
    expect(release(world, 'drained')).toBe(false);
    expect(release(world, 'gone')).toBe(true);
    expect(world.card.run).toBeNull();
  });

  test('a hand-over is refused if a run has come since the save, or the card has gone on', () => {
    const world = queued({}, 'a');
    const seen = world.card;
    start(world, 'a');
    world.submit(SYSTEM, failRun(world.card.run.id, { kind: 'crashed', cause: 'Boom.' }));
    expect(release(world, 'drained', seen)).toBe(false);
    expect(release(world, 'drained')).toBe(true);
    expect(world.card.restarts).toBe(0);
    world.submit(SYSTEM, assignWorker('b'));
    expect(release(world, 'gone', seen)).toBe(false);
  });

  test('a checkpoint that already stands in is kept through a second release', () => {
    const world = queued({}, 'a');
    release(world, 'gone');
    world.submit(SYSTEM, assignWorker('b'));
    const newer = { checkpoint: 3, uncommitted: 0 };
    world.submit(SYSTEM, releaseCard({ card: world.card, name: 'b', how: 'gone', saved: newer }));
    expect(world.card.standIn.checkpoint).toBe(2);
  });
});
