import { difference, omit } from 'es-toolkit';
import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { isShelved } from '../../src/protocol/card.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { orderDelivery } from '../../src/protocol/commands/order.command.js';
import { refitCard } from '../../src/protocol/commands/refit.command.js';
import { archiveCard, restoreCard } from '../../src/protocol/commands/shelve.command.js';
import { stopCard } from '../../src/protocol/commands/steer.command.js';
import { gatesBetween } from '../../src/protocol/gates/gates.js';
import { narrate } from '../../src/protocol/narration.js';
import { Refusal } from '../../src/protocol/refusal.js';
import { placeOnPath, routesOf } from '../../src/protocol/route.js';
import { nameLanes, spotOf } from '../../src/protocol/workflows/change.js';
import { effectOf, isAffected } from '../../src/protocol/workflows/effect.js';
import { workflowOf } from '../support/catalog.js';
import { actor, slotFor, World } from './world.js';

const [ada, max, bot] = [actor('ada', 'admin'), actor('max', 'member'), actor('bot', 'agent')];

const SECTIONS = ['one', 'two', 'three'];
const workflowWith = (lanes) =>
  workflowOf(
    JSON.stringify({
      id: 'w',
      sections: Object.fromEntries(SECTIONS.map((name) => [name, { schema: { type: 'string' } }])),
      specialists: SECTIONS.map((id) => ({
        id,
        name: id,
        description: id,
        writes: id,
        tools: ['update_card'],
        prompt: id,
      })),
      lanes,
    }),
  );

const TODO = { id: 'todo' };
const DEV = { id: 'dev', specialist: 'dev-executor', exit: ['committed'] };
const QA = { id: 'qa', specialist: 'one' };
const DONE = { id: 'done' };
const HELD = { id: 'held', holding: true };
const LANES = [TODO, DEV, QA, DONE, HELD];

/** Does the lane's work, and asks for the move. */
function go(world, to) {
  const { writes } = world.board.workflow.lane(world.card.lane);
  for (const name of writes) if (SECTIONS.includes(name)) world.edit(max, { [name]: 'Written.' });
  return world.submit(max, moveCard({ to, reason: 'Because.' }));
}

function cardAfter(moves, { lanes = LANES, manual = true } = {}) {
  const world = new World({ workflow: workflowWith(lanes), manual });
  world.commit('green');
  for (const to of moves) go(world, to);
  return world;
}

function change(world, workflow, typed = {}) {
  const { card, board } = world;
  const pairs = Object.entries(typed).map(([from, to]) => ({ from, to }));
  const planned = nameLanes(board.workflow, Array.isArray(workflow) ? workflowWith(workflow) : workflow, pairs);
  if (planned instanceof Refusal) return planned;
  const cohort = {
    ...spotOf(card),
    ...{ archived: card.archived, hasRun: card.run !== null, hasOrder: Boolean(card.delivery?.order), count: 1 },
    waits: card.request !== null || card.attention !== null,
  };
  board.workflow = planned.workflow;
  world.submit(SYSTEM, refitCard({ ...planned, revision: 2, by: ada }));
  return { ...effectOf(planned, [cohort]), isAffected: isAffected(planned, cohort) };
}

const historyOf = ({ log }) => log.map(({ event, by }) => narrate(event, by)).filter(Boolean);
const land = ({ card }) => (card.delivery = { ...card.delivery, landing: { commit: 'landed' } });

describe('a card in a removed lane', () => {
  test('goes to the nearest earlier one, on the record, as the preview said', () => {
    const world = cardAfter(['dev', 'qa']);
    world.submit(bot, claimCard);
    const effect = change(world, [TODO, DEV, DONE, HELD]);

    expect(effect).toMatchObject({ relocations: [{ from: 'qa', to: 'dev', cards: 1 }], runsEnded: 1 });
    expect(world.card).toMatchObject({ lane: 'dev', run: null, bounces: 0 });
    expect(historyOf(world)).toContain(
      'ada moved the card from qa to dev. Reason: The workflow has changed, and there is no qa any more.',
    );
  });

  test('goes to a new lane in the same place, where its run starts again', () => {
    const world = cardAfter(['dev'], { manual: false });
    change(world, [TODO, { ...DEV, id: 'build' }, QA, DONE, HELD]);
    expect(world.card).toMatchObject({ lane: 'build', run: { lane: 'build', state: 'queued' } });
  });

  test('goes where the admin says, but never past a gate or into the last lane', () => {
    const without = [TODO, { ...DEV, id: 'build' }, QA, { id: 'ship' }, DONE, HELD];
    expect(change(cardAfter(['dev']), without, { dev: 'qa' }).message).toBe(
      'A card of dev cannot go to qa: it has not passed committed. Name build, an earlier lane or a holding lane.',
    );
    expect(change(cardAfter([], { lanes: [TODO, { id: 'x' }, DONE] }), [TODO, DONE], { x: 'done' }).message).toContain(
      'done is entered only through its gates',
    );
    expect(change(cardAfter([]), without, { nope: 'qa' }).message).toContain('has no lane "nope"');

    const parked = cardAfter(['dev']);
    change(parked, without, { dev: 'Held' });
    expect(parked.card).toMatchObject({ lane: 'held', handoff: { from: 'todo' }, attention: { reason: 'blocked' } });
  });

  test('stays stopped, or archived, and starts nothing until it is back', () => {
    const [stopped, archived] = [0, 1].map(() => cardAfter(['dev', 'qa'], { manual: false }));
    stopped.submit(max, stopCard);
    archived.submit(max, archiveCard);
    for (const world of [stopped, archived]) change(world, [TODO, DEV, DONE]);

    expect(stopped.card).toMatchObject({ lane: 'dev', run: null, due: false, attention: { reason: 'stopped' } });
    expect(archived.card).toMatchObject({ lane: 'dev', run: null, due: false, archived: true });
    archived.submit(max, restoreCard);
    expect(archived.card.due).toBe(true);
  });
});

describe('a blocked card', () => {
  test('stays blocked, and is resumed no further than is safe', () => {
    const world = cardAfter(['dev', 'qa', 'held']);
    change(world, [TODO, DEV, DONE, { id: 'blocked', holding: true }]);
    expect(world.card).toMatchObject({ lane: 'blocked', handoff: { from: 'dev' }, attention: { reason: 'blocked' } });
    expect(historyOf(world).at(-1)).toContain('can now be resumed in dev');
  });

  test('waits for a person where it was, if no holding lane is left', () => {
    const world = cardAfter(['dev', 'held'], { manual: false });
    change(world, [TODO, DEV, QA, DONE]);
    expect(world.card).toMatchObject({ lane: 'dev', run: null, attention: { reason: 'stopped' } });
  });
});

describe('a card whose lane stays', () => {
  test('goes back before a gate that it has not passed, which is tried before a run is paid for', () => {
    const world = cardAfter(['dev', 'qa'], { manual: false });
    const { relocations } = change(world, [TODO, DEV, { ...QA, entry: ['fitness'] }, DONE]);
    expect(relocations).toMatchObject([{ to: 'dev', why: 'it has not passed fitness' }]);
    world.submit(SYSTEM, advanceCard);
    expect(world.card).toMatchObject({ run: null, request: { to: 'qa' } });
  });

  test('keeps its run, unless the lane has other work now', () => {
    const world = cardAfter(['dev', 'qa'], { manual: false });
    world.submit(SYSTEM, slotFor(world.card.run.id));
    const { run } = world.card;
    change(world, [TODO, DEV, { ...QA, wip_limit: 5 }, { id: 'ship' }, DONE]);
    expect(world.card.run).toBe(run);
    change(world, [TODO, DEV, { ...QA, specialist: 'two' }, DONE]);
    expect(world.card.run).toMatchObject({ specialist: 'two', state: 'queued' });
  });

  test('keeps a pending move only while the workflow has it', () => {
    const checked = { ...QA, entry: ['fitness'] };
    const world = cardAfter(['dev', 'qa'], { lanes: [TODO, DEV, checked, DONE] });
    change(world, [TODO, DEV, checked, DONE, HELD]);
    expect(world.card.request.to).toBe('qa');
    change(world, [TODO, DEV, DONE]);
    expect(world.card).toMatchObject({ lane: 'dev', request: null });
  });

  test('stops waiting for room once the limit is gone', () => {
    const lanes = [{ ...TODO, skip_when_met: true }, { ...DEV, wip_limit: 1 }, DONE];
    const world = Object.assign(cardAfter([], { lanes, manual: false }), { occupancy: 1 });
    world.submit(SYSTEM, advanceCard);
    expect(world.card.attention.reason).toBe('wip');
    change(world, lanes.with(1, DEV));
    world.submit(SYSTEM, advanceCard);
    expect(world.card.lane).toBe('dev');
  });

  test('leaves it if it has become the last', () => {
    const world = cardAfter(['dev', 'qa']);
    change(world, [TODO, DEV, QA]);
    expect(world.card).toMatchObject({ lane: 'dev', delivery: null });
  });
});

describe('a finished card', () => {
  const queued = () => {
    const world = cardAfter(['dev', 'qa', 'done'], { manual: false });
    world.submit(max, orderDelivery('land'));
    return world;
  };

  test.each([
    ['is renamed', { id: 'shipped' }],
    ['gains a gate', { ...DONE, entry: ['fitness'] }],
  ])('keeps its place in the merge queue when the last lane %s', (_, last) => {
    const world = queued();
    const { delivery } = world.card;
    change(world, [TODO, DEV, QA, last]);
    expect(world.card).toMatchObject({ lane: last.id, delivery, run: null });
  });

  test.each([
    ['a lane follows its own', [DONE, { id: 'released' }], 'done'],
    ['the new last lane asks for more', [{ id: 'shipped', entry: ['fitness'] }], 'qa'],
  ])('loses its delivery and waits for a person when %s, unless it has landed', (_, ending, lane) => {
    const [world, landed] = [queued(), queued()];
    land(landed);
    expect(change(world, [TODO, DEV, QA, ...ending])).toMatchObject({ reopened: 1, deliveriesCancelled: 1 });
    expect(world.card).toMatchObject({ lane, delivery: null, run: null, attention: { reason: 'stopped' } });

    change(landed, [TODO, DEV, QA, ...ending]);
    expect(landed.card).toMatchObject({ lane: ending.at(-1).id, delivery: { landing: {} }, attention: null });
  });
});

describe('ties to other cards hold:', () => {
  const tied = (ties) => {
    const world = cardAfter([]);
    Object.assign(world.card, ties);
    return world;
  };

  test('a card that has yet to wait for its dependencies is not put where work begins', () => {
    const [free, dependant] = [tied({}), tied({ dependsOn: ['T-2'] })];
    for (const world of [free, dependant]) change(world, LANES, { todo: 'dev' });
    expect([free.card.lane, dependant.card.lane]).toEqual(['dev', 'todo']);
  });

  const waiting = (lanes, ties) => {
    const world = cardAfter([], { lanes, manual: false });
    const attention = { reason: 'dependencies', message: 'Waits for T-2.' };
    Object.assign(world.card, { dependsOn: ['T-2'], run: null, attention, ...ties });
    return world;
  };
  const PLANNED = { id: 'todo', specialist: 'two' };

  test('a card that was taken back to wait gets no run because its lane has a new id', () => {
    const world = waiting([PLANNED, DEV, DONE], { handoff: { from: 'dev', by: max, reason: 'It now depends.' } });
    change(world, [{ ...PLANNED, id: 'planning' }, DEV, DONE]);
    expect(world.card).toMatchObject({ lane: 'planning', run: null, due: true });
  });

  test.each([{ id: 'ideas' }, { exit: ['story'] }])('a part does not begin before its turn: %j', (edit) => {
    const world = waiting([PLANNED, DEV, DONE], { isPart: true });
    change(world, [{ ...PLANNED, ...edit }, DEV, DONE]);
    expect(world.card).toMatchObject({ run: null, due: false, attention: { reason: 'dependencies' } });
  });

  test('a goal goes on waiting for its sub-cards, and one that was reached stays so', () => {
    const attention = { reason: 'sub_cards', message: 'Waits for T-2.' };
    const [open, reached] = [{ attention }, { lane: 'done', reachedAt: 1 }].map((more) =>
      tied({ subCards: ['T-2'], ...more }),
    );
    for (const world of [open, reached]) change(world, [{ id: 'ideas' }, DEV, DONE, { id: 'out', entry: ['fitness'] }]);
    expect(open.card).toMatchObject({ lane: 'ideas', attention });
    expect(reached.card).toMatchObject({ lane: 'out', attention: null });
  });
});

describe('any two workflows', () => {
  const IDS = ['a', 'b', 'c', 'd', 'e', 'f'];
  const rarely = (arbitrary) => fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
  const traits = fc.record({
    specialist: fc.option(fc.constantFrom(...SECTIONS), { nil: undefined, freq: 2 }),
    entry: rarely(fc.subarray(SECTIONS, { maxLength: 1 })),
    moves: rarely(fc.subarray(IDS, { minLength: 3 })),
    holding: rarely(fc.constant(true)),
  });
  const workflows = fc
    .tuple(fc.shuffledSubarray(IDS, { minLength: 3 }), fc.array(traits, { minLength: 6, maxLength: 6 }))
    .map(([ids, all]) =>
      ids.map((id, index) => {
        const { holding, moves, ...rest } = all[index];
        return holding ? { id, holding } : { id, ...rest, moves: moves?.filter((to) => to !== id && ids.includes(to)) };
      }),
    );
  const sound = fc
    .sample(workflows, { seed: 20270104, numRuns: 400 })
    .map(workflowWith)
    .filter((workflow) => !(workflow instanceof Refusal));
  const steps = fc.array(fc.nat(100), { maxLength: 10, size: 'max' });
  const pairs = fc.tuple(fc.nat(sound.length - 1), fc.nat(sound.length - 1), steps, fc.boolean(), fc.boolean());

  /** Returns the gates that the card went through to where it is. */
  function wander(world, choices) {
    let trail = [];
    for (const choice of choices) {
      const routes = routesOf(world.board.workflow, world.card);
      const forward = routes.filter(({ direction }) => direction === 'forward');
      const among = choice % 4 > 0 && forward.length > 0 ? forward : routes;
      const { from, to, direction } = among[choice % among.length] ?? {};
      if (!to) continue;
      expect(go(world, to.id)).toMatchObject({ outcome: 'moved' });
      const { path } = world.board.workflow;
      if (direction === 'forward') trail.push({ to, gates: gatesBetween(from, to) });
      else if (direction !== 'hold') trail = trail.filter((step) => path.indexOf(step.to) <= path.indexOf(to));
    }
    return trail.flatMap(({ gates }) => gates);
  }

  test('strand no card and slip none past a gate, and the preview tells what happens', () => {
    let relocated = 0;
    const property = fc.property(pairs, ([first, second, choices, manual, isArchived]) => {
      const [was, workflow] = [sound[first], sound[second]];
      const world = new World({ workflow: was, manual });
      const passed = wander(world, choices);
      if (isArchived) world.submit(max, archiveCard);
      const before = world.card;
      const effect = change(world, workflow);
      const { card } = world;

      expect(card.lane).toBe(effect.relocations[0]?.to ?? before.lane);
      if (!effect.isAffected) expect(omit(card, ['version', 'workflowRevision'])).toEqual(omit(before, ['version']));
      if (card.lane === workflow.last.id) expect(before.lane).toBe(was.last.id);
      const place = placeOnPath(workflow, card);
      const way = workflow.path
        .slice(0, workflow.path.indexOf(place) + 1)
        .filter(({ id }) => !card.skipped?.includes(id));
      const asked = way.slice(1).flatMap((to, step) => gatesBetween(way[step], to));
      expect(way.at(-1)).toBe(place);
      if (!(card.lane === before.lane && card.lane === workflow.last.id)) expect(difference(asked, passed)).toEqual([]);
      if (!isShelved(card) && card.run) expect(card.run.specialist).toBe(workflow.lane(card.lane).specialist?.id);

      relocated += effect.relocations.length;
      world.submit(max, restoreCard);
      for (let step = 0; step < 8 && world.card.lane !== workflow.last.id; step++) wander(world, [1]);
      expect(world.card.lane).toBe(workflow.last.id);
    });
    fc.assert(property, { seed: 20270104, numRuns: 400 });
    expect(sound.length).toBeGreaterThan(50);
    expect(relocated).toBeGreaterThan(130);
  });

  test('move no card if they are the same', () => {
    const property = fc.property(pairs, ([first, , choices, manual]) => {
      const world = new World({ workflow: sound[first], manual });
      wander(world, choices);
      expect(change(world, sound[first])).toMatchObject({ relocations: [], runsEnded: 0, isAffected: false });
    });
    fc.assert(property, { seed: 20270104, numRuns: 150 });
  });
});
