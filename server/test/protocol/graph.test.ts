import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { briefFor } from '../../src/protocol/brief.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { changeDependencies } from '../../src/protocol/commands/depend.command.js';
import { landWhenDone } from '../../src/protocol/commands/goal.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { waive } from '../../src/protocol/commands/override.command.js';
import { archiveCard, restoreCard } from '../../src/protocol/commands/shelve.command.js';
import { askForNewPlan, proposeSplit, rejectSplit } from '../../src/protocol/commands/split.command.js';
import { stopCard } from '../../src/protocol/commands/steer.command.js';
import { briefOnLinks } from '../../src/protocol/graph/brief.js';
import { denyCycle } from '../../src/protocol/graph/cycle.js';
import { draftFor } from '../../src/protocol/graph/picture.js';
import { readSplit } from '../../src/protocol/graph/split.js';
import { closingDue } from '../../src/protocol/issue.js';
import { Refusal } from '../../src/protocol/refusal.js';
import { workflowOf } from '../support/catalog.js';
import { DEFAULT_WORKFLOW, PLAN, STORY } from '../support/sample.js';
import { Cards } from './cards.js';
import { actor, turnEnd } from './world.js';

const [admin, person, agent] = [actor('ada', 'admin'), actor('max', 'member'), actor('one', 'agent')];
const READY = { story: STORY, plan: PLAN };
const storyAfter = (...depends_on) => ({
  ...STORY,
  dependencies_and_sequencing: { ...STORY.dependencies_and_sequencing, depends_on },
});
const DIAMOND = [
  { key: 'top', title: 'Top', ...READY },
  { key: 'left', title: 'Left', depends_on: ['top'], ...READY },
  { key: 'right', title: 'Right', depends_on: ['top'], ...READY },
  { key: 'tip', title: 'Tip', depends_on: ['left', 'right'], ...READY },
];

/** T-1 is the goal, and T-2 to T-5 are top, left, right and tip. */
function diamond(options) {
  const cards = new Cards(options);
  expect(cards.split('T-1', { cards: DIAMOND })).toBeUndefined();
  return cards;
}

const depend = (...add) => changeDependencies({ add });
const block = moveCard({ to: 'blocked', reason: 'The API is gone.' });

describe('a dependency', () => {
  test('keeps a card out of Dev, quietly and with no run, until the last one has landed', () => {
    const cards = new Cards();
    const [other, id] = [cards.add({}), cards.add()];
    cards.on(id, person, depend(' t-1', other));
    expect(cards.settle().get(id)).toMatchObject({ lane: 'todo', run: null, attention: { reason: 'dependencies' } });
    expect(cards.asks()).toEqual([]);
    expect(cards.on(id, person, moveCard({ to: 'dev' }))).toBeRefusedBy('dependencies', 'missing');

    expect(cards.land('T-1').says(id)).toBe('Waits for T-2 to land.');
    expect(cards.set(other, { lane: 'done', delivery: { commit: 'c' } }).get(id).lane).toBe('todo');
    expect(cards.land(other).get(id)).toMatchObject({ lane: 'dev', run: { specialist: 'dev-executor' } });
  });

  test('holds in a workflow that does not name the gate', () => {
    const cards = new Cards({ workflow: workflowOf(DEFAULT_WORKFLOW.replace('dependencies, ', '')) });
    const id = cards.add({ ...READY, story: storyAfter('T-1') });
    expect(cards.settle().get(id).lane).toBe('todo');
    expect(cards.land('T-1').get(id).lane).toBe('dev');
  });

  test('is met by the last lane in a workflow that delivers nothing', () => {
    const workflow = workflowOf('{ id: notes, lanes: [{ id: open }, { id: shut, entry: [dependencies] }] }');
    const cards = new Cards({ workflow, manual: true });
    const id = cards.add({ story: storyAfter('T-1') });
    expect(cards.on(id, person, moveCard({ to: 'shut' }))).toBeRefusedBy('dependencies');
    cards.on('T-1', person, moveCard({ to: 'shut' }));
    expect(cards.on(id, person, moveCard({ to: 'shut' })).outcome).toBe('moved');
  });

  test.each([
    [['none', 'The payment provider', 'OTHER-1', 'AT-1', 'UTF-8', 'docs/T-1'], undefined],
    [
      ['t-1: its API', 'After T-1 and T-7.'],
      ['T-1', 'T-7'],
    ],
  ])("in a story's %j is %j", (named, ids) => {
    const cards = new Cards();
    expect(cards.get(cards.add({ story: storyAfter(...named) })).dependsOn).toEqual(ids);
  });

  test('that a person set is not for an agent to remove, by the tool or by the story', () => {
    const cards = new Cards({ manual: true });
    const [other, id] = [cards.add(), cards.add({ story: storyAfter('T-1') })];
    expect(cards.on(id, agent, depend(other)).message).toMatch(/does not hold the card/);
    cards.on(id, agent, claimCard);
    cards.on(id, agent, depend(other));
    cards.edit(agent, { story: STORY });
    expect(cards.card.dependsOn).toEqual(['T-1', other]);

    expect(cards.on(id, agent, changeDependencies({ remove: ['T-1'] })).message).toMatch(/only a person may remove/);
    cards.on(id, agent, changeDependencies({ remove: [other] }));
    cards.on(id, person, changeDependencies({ remove: ['T-1'] }));
    expect(cards.get(id).dependsOn).toBeUndefined();
  });

  test.each([
    [['T-9'], 'T-9 does not exist.'],
    [['X-1'], '"X-1" is not the id of a card of T.'],
    [Array.from({ length: 51 }, (_, n) => `T-${n}`), 'A card depends on at most 50 others.'],
  ])('on what is no card of the board is refused: %#', (ids, message) => {
    expect(new Cards().on('T-1', person, depend(...ids)).message).toBe(message);
  });

  test('that is added past the gate takes the card back to wait, unless it has landed or the card is blocked', () => {
    const cards = new Cards();
    const [landed, id, blocked] = [cards.add(), cards.add(), cards.add()];
    cards.land(landed).on(id, person, depend(landed));
    expect(cards.get(id).lane).toBe('dev');

    cards.on(id, person, depend('T-1'));
    expect(cards.settle().get(id)).toMatchObject({ lane: 'todo', run: null, attention: { reason: 'dependencies' } });
    cards.on(blocked, person, block);
    expect(cards.on(blocked, person, depend('T-1')).message).toMatch(/Move it to Todo first/);
    expect(cards.on(landed, person, depend('T-1')).message).toMatch(/has landed, and that is final/);
    expect(cards.land('T-1').get(id)).toMatchObject({ lane: 'dev', run: { specialist: 'dev-executor' } });
  });

  test.each([
    [{ lane: 'blocked', attention: { reason: 'blocked', message: 'No key.' } }, 'is blocked: No key.', 'T-1'],
    [{ attention: { reason: 'cap', message: 'Five times.' } }, 'is at a cap: Five times.', 'T-1'],
    [{ attention: { reason: 'delivery' }, pullRequest: { state: 'closed' } }, 'had its pull request closed.', 'T-1'],
    [{ archived: true }, 'is archived.', 'T-2'],
  ])('that has failed holds its dependants, and one card asks a person: %#', (state, why, asking) => {
    const cards = new Cards();
    const id = cards.add({ ...READY, story: storyAfter('T-1') });
    const next = cards.add({ ...READY, story: storyAfter(id) });
    cards.set('T-1', state);
    expect([cards.says(id), cards.says(next)]).toEqual([
      `Held: T-1 ${why}`,
      `Held: ${id} is held by a card that failed.`,
    ]);
    expect(cards.asks()).toEqual([asking]);
  });

  test('lets a card go that an admin waives it for, and not one that a person has stopped', () => {
    const cards = new Cards();
    const [waived, stopped] = [1, 2].map(() => cards.add({ ...READY, story: storyAfter('T-1') }));
    cards.settle().on(waived, admin, waive({ kind: 'gate', name: 'dependencies', reason: 'A stub will do.' }, []));
    cards.on(stopped, person, stopCard);
    expect(cards.settle().get(waived).lane).toBe('dev');
    expect(cards.land('T-1').get(stopped).lane).toBe('todo');
  });
});

test('a cycle is found if and only if there is one, and its path is made of real links', () => {
  const node = fc.constantFrom(...'abcdef');
  const property = fc.property(fc.array(fc.tuple(node, node), { maxLength: 12 }), (links) => {
    const edges = new Map(
      [...'abcdef'].map((from) => [from, links.filter(([one]) => one === from).map(([, to]) => to)]),
    );
    let reached = new Set(edges.get('a'));
    for (let step = 0; step < 6; step++) reached = new Set([...reached].flatMap((one) => [one, ...edges.get(one)]));
    const path =
      denyCycle(['a'], edges)
        ?.message.match(/: (.*)\./)[1]
        .split(' → ') ?? [];

    expect([path[0], path.at(-1)]).toEqual(reached.has('a') ? ['a', 'a'] : [undefined, undefined]);
    path.slice(1).forEach((to, step) => expect(edges.get(path[step])).toContain(to));
  });
  fc.assert(property, { seed: 20270104, numRuns: 300 });
});

describe('a split', () => {
  test('as people save it reads as a clean one does', () => {
    const clean = 'cards:\n  - { key: api, title: API }\n  - { title: Page, depends_on: [api, T-7] }\n';
    const saved =
      '\uFEFFcards:\r\n\r\n  - key: Api\r\n    title: " API"\r\n    story:\r\n  - title: Page\r\n    depends_on: [API, t-7, api]\r\ndrop:\r\n';
    expect(readSplit({ yaml: saved })).toEqual(readSplit({ yaml: clean }));
    expect(readSplit({ yaml: clean }).cards[1]).toMatchObject({ key: 'card2', depends_on: ['api', 'T-7'] });
  });

  test.each([
    ['cards:\n  - { key: a, title: A }\n  - { key: A, title: B }', /:3:.*cards\[1\].key is the key of another card/],
    ['cards:\n  - { title: A, depends_on: [tpo] }', /:2:.*is neither a card's id nor one of the keys: card1/],
    ['cards:\n  - { title: A, lane: done }', /lane is not allowed here/],
    [`cards: [${'{ title: A },'.repeat(31)}]`, /more than 30/],
  ])('says what is wrong, and where: %#', (yaml, why) => {
    expect(readSplit({ yaml }).message).toMatch(why);
  });

  test.each([
    [[DIAMOND[0]], /at least 2 cards/],
    [[{ ...DIAMOND[0], depends_on: ['tip'] }, ...DIAMOND.slice(1)], /top → tip → left → top/],
    [[{ ...DIAMOND[0], depends_on: ['T-2'] }, DIAMOND[1]], /top → T-2 → T-1 → top/],
    [[{ ...DIAMOND[0], depends_on: ['T-9'] }, DIAMOND[1]], /T-9 does not exist/],
    [[{ ...DIAMOND[0], repository: 'nowhere' }, DIAMOND[1]], /nowhere/],
    [[{ ...DIAMOND[0], replaces: ['T-2'] }, DIAMOND[1]], /Only a sub-card of T-1 can be retired/],
  ])('is refused if it is not sound: %#', (parts, why) => {
    const cards = new Cards();
    cards.add({ story: storyAfter('T-1') });
    expect(cards.split('T-1', { cards: parts }).message).toMatch(why);
    expect(Object.keys(cards.others)).toHaveLength(2);
  });

  test("of an agent makes nothing, and a person's note goes to the next run", () => {
    const cards = new Cards().settle();
    const refiner = cards.start('T-1');
    expect(cards.split('T-1', { cards: DIAMOND }, { by: refiner }).code).toBe('forbidden');
    cards.on('T-1', refiner, proposeSplit(readSplit({ fields: { cards: DIAMOND } })));
    expect(cards.settle().get('T-1')).toMatchObject({ run: null, attention: { reason: 'split' } });
    expect(cards.asks()).toEqual(Object.keys(cards.others));
    expect(cards.on('T-1', agent, claimCard).message).toMatch(/waits for a person/);
    expect(readSplit({ yaml: draftFor(cards.get('T-1'), [], cards.board) })).toEqual(cards.get('T-1').proposal.split);

    expect(cards.on('T-1', person, rejectSplit('Too many.', 1)).message).toMatch(/Another proposal/);
    cards.on('T-1', person, rejectSplit('Too many.'));
    expect(cards.get('T-1')).toMatchObject({ proposal: undefined, run: { specialist: 'backlog-refiner' } });
    expect(cards.log.findLast(({ event }) => event.type === 'commented').event.text).toMatch(/"Top".*Too many\./);
  });

  test('has caps on proposals, rounds and nesting', () => {
    const pair = (n) => ({ cards: [{ title: `A${n}` }, { title: `B${n}` }] });
    const cards = new Cards().settle();
    const answers = Array.from({ length: 11 }, () => {
      const answer = cards.on('T-1', cards.start('T-1'), proposeSplit(readSplit({ fields: pair(0) })));
      cards.on('T-1', person, rejectSplit('No.'));
      return answer?.message;
    });
    expect(answers.filter(Boolean)).toEqual([expect.stringMatching(/proposed 10 splits/)]);
    const rounds = [1, 2, 3, 4, 5, 6].map((n) => cards.split('T-1', pair(n))?.message);
    expect(rounds.filter(Boolean)).toEqual(['T-1 has had 5 plans, which is the limit.']);
    const nested = ['T-2', 'T-12', 'T-14'].map((id) => cards.split(id, pair(0))?.message);
    expect(nested).toEqual([undefined, undefined, 'T-14 has 3 goals above it, which is the limit.']);
  });
});

describe('a goal', () => {
  test('has no run, lets independent sub-cards go side by side, and is done when the last has landed', () => {
    const cards = diamond();
    const after = cards.add({ ...READY, story: storyAfter('T-1') });
    cards.others['T-1'].issue = { number: 7 };
    expect(cards.settle().lanes()).toEqual(['backlog', 'dev', 'todo', 'todo', 'todo', 'todo']);
    expect(cards.land('T-2').lanes()).toEqual(['backlog', 'done', 'dev', 'dev', 'todo', 'todo']);
    expect(cards.land('T-3').land('T-4').says('T-1')).toBe('3 of 4 sub-cards landed.');
    expect(cards.on('T-1', admin, moveCard({ to: 'done' }))).toBeRefusedBy('sub_cards');
    expect(cards.on('T-1', admin, moveCard({ to: 'todo' }))).toBeRefusedBy('transition');
    expect(cards.on('T-1', person, claimCard).message).toMatch(/is a goal/);
    expect(cards.on('T-1', person, depend('T-2')).message).toMatch(/is a goal/);
    expect([cards.asks(), closingDue(cards.get('T-1'))]).toEqual([[], null]);

    cards.land('T-5');
    expect(cards.get('T-1')).toMatchObject({ lane: 'done', runCount: 0, delivery: null, attention: null });
    expect(cards.get(after).lane).toBe('dev');
    expect(closingDue(cards.get('T-1'))).toEqual(expect.any(Number));
    expect(cards.on('T-1', admin, moveCard({ to: 'backlog', reason: 'Again.' }))).toBeRefusedBy('transition');
  });

  test('says which card under it waits for a person, and takes no place in the inbox for that', () => {
    const cards = diamond();
    cards.split('T-2', { cards: DIAMOND.slice(0, 2) });
    cards.set('T-6', { attention: { reason: 'approval', message: 'Approve c1.' } });
    expect(cards.says('T-1')).toBe(
      '0 of 4 sub-cards landed. T-2 waits for a person: 0 of 2 sub-cards landed. T-6 waits for a person: Approve c1.',
    );
    expect(cards.asks()).toEqual(['T-6']);
    expect(cards.land('T-6').says('T-1')).toBe('0 of 4 sub-cards landed.');
  });

  test('leaves a lane with a limit or with code, delivers nothing of its own, and hands on what it depended on', () => {
    const cards = new Cards({
      workflow: workflowOf(DEFAULT_WORKFLOW.replace('name: Todo', 'name: Todo\n    wip_limit: 1')),
    });
    const [waiting, begun] = [cards.add({ ...READY, story: storyAfter('T-1') }), cards.add()];
    cards.settle().set(begun, { passedCommit: 'c1' });
    for (const id of [waiting, begun]) cards.split(id, { cards: DIAMOND.slice(0, 2) });
    expect([waiting, begun].map((id) => cards.get(id).lane)).toEqual(['backlog', 'backlog']);
    expect(['T-4', 'T-5'].map((id) => cards.get(id).dependsOn)).toEqual([['T-1'], ['T-4']]);
    expect(cards.land('T-6').land('T-7').get(begun)).toMatchObject({ lane: 'done', delivery: null });
  });

  test('is not done by a sub-card that landed unproven, nor by itself on a manual board', () => {
    const cards = diamond();
    cards.land('T-2', 'It was merged in Dev.').land('T-3').land('T-4').land('T-5');
    expect(cards.says('T-1')).toBe('3 of 4 sub-cards landed. T-2 landed unproven. It was merged in Dev.');
    expect(cards.asks()).toEqual(['T-1']);

    const manual = diamond({ manual: true }).land('T-2').land('T-3').land('T-4').land('T-5');
    expect(manual.get('T-1').lane).toBe('backlog');
    expect(manual.on('T-1', person, moveCard({ to: 'done' })).outcome).toBe('moved');
  });

  test('asks a person while a sub-card has failed, and no longer once that is mended', () => {
    const cards = diamond();
    cards.on('T-2', person, archiveCard);
    expect(cards.settle().asks()).toEqual(['T-1']);
    expect(cards.says('T-1')).toMatch(/^0 of 4 sub-cards landed. T-2 is archived.\nT-3 is held/);
    cards.on('T-2', person, restoreCard);
    expect([cards.settle().asks(), cards.says('T-3')]).toEqual([[], 'Waits for T-2 to land.']);
  });

  test('has its sub-cards landed for whoever asked, those of a later plan too, and only a person can ask', () => {
    const cards = diamond();
    expect(cards.on('T-1', agent, landWhenDone).code).toBe('forbidden');
    cards.set('T-2', { lane: 'done', delivery: { commit: 'c' } });
    for (const id of ['T-1', 'T-2']) cards.on(id, person, landWhenDone);
    cards.split('T-1', { cards: [{ title: 'More' }] }, { by: admin });
    expect(cards.get('T-2').delivery.order).toMatchObject({ goal: 'land', by: { name: 'max' } });
    expect(cards.get('T-6').landWhenDone.name).toBe('max');
  });
});

describe('a new plan', () => {
  function stuck() {
    const cards = diamond().land('T-2');
    cards.on('T-3', person, block);
    return cards.settle();
  }
  const briefOf = ({ others, board }, card) => {
    const ties = briefOnLinks(card, Object.values(others), board.workflow, (id) => `sluice/${id}`);
    return briefFor(card, board.workflow, {
      branch: 'b',
      baseBranch: 'main',
      baseCommit: 'c',
      checks: [],
      comments: [],
      ties,
    });
  };

  test('is asked of the refiner with the reason, and the goal asks again if none comes', () => {
    const cards = stuck();
    cards.on('T-1', person, askForNewPlan('Use the new API.'));
    cards.start('T-1');
    expect(briefOf(cards, cards.get('T-1'))).toMatch(
      /Write no story[^]*T-2[^]*landed[^]*is blocked: max: The API is gone/,
    );
    cards.on('T-1', SYSTEM, turnEnd('T-1.1'));
    expect(cards.settle().get('T-1')).toMatchObject({
      run: null,
      isReplanning: undefined,
      attention: { reason: 'replan' },
    });
  });

  test('retires what it replaces, keeps the rest, and rewires every dependant', () => {
    const cards = stuck();
    const outsider = cards.add({ ...READY, story: storyAfter('T-3') });
    const draft = readSplit({ yaml: draftFor(cards.get('T-1'), Object.values(cards.others).slice(1), cards.board) });
    expect(cards.split('T-1', draft)).toBeUndefined();

    expect(cards.get('T-1').subCards).toEqual(['T-2', 'T-4', 'T-5', 'T-7']);
    expect(cards.get('T-3')).toMatchObject({ archived: true, parent: undefined });
    expect(['T-5', outsider, 'T-7'].map((id) => cards.get(id).dependsOn)).toEqual([['T-4', 'T-7'], ['T-7'], ['T-2']]);
    expect([cards.asks(), cards.says('T-1')]).toEqual([[], '1 of 4 sub-cards landed.']);
    expect(briefOf(cards, cards.get('T-7'))).toMatch(
      /goal:\s+id: T-1[^]*builds_on:\s+- id: T-2[^]*branch: sluice\/T-3[^]*The API is gone/,
    );
  });

  test("that drops a card lets the goal's own cards do without it, and holds any other", () => {
    const cards = stuck();
    const outsider = cards.add({ ...READY, story: storyAfter('T-3') });
    cards.split('T-1', { drop: ['t-3'] });
    expect(cards.get('T-5').dependsOn).toEqual(['T-4', 'T-2']);
    expect([cards.asks(), cards.says(outsider)]).toEqual([[outsider], 'Held: T-3 is archived.']);
  });

  test('retires a goal with its own sub-cards', () => {
    const cards = stuck();
    cards.split('T-3', { cards: [{ title: 'One' }, { title: 'Two' }] });
    cards.split('T-1', { cards: [{ title: 'Whole', replaces: ['T-3'] }] });
    expect(Object.values(cards.others).flatMap(({ id, archived }) => (archived ? id : []))).toEqual([
      'T-3',
      'T-6',
      'T-7',
    ]);
  });

  test.each([
    [{ drop: ['T-2'] }, /T-2 has landed, so it stays/],
    [{ cards: [{ key: 'new', title: 'New', replaces: ['T-3'], depends_on: ['T-5'] }] }, /new → T-5 → new/],
    [{ cards: [{ title: 'New', depends_on: ['T-3'] }], drop: ['T-3'] }, /retires T-3, so no new card can depend/],
    [{ cards: [{ title: 'Tip' }] }, /T-5 is already "Tip"/],
    [{}, /changes nothing/],
  ])('is refused if it is not sound: %#', (plan, why) => {
    const refusal = stuck().split('T-1', plan);
    expect([refusal instanceof Refusal, refusal.message]).toEqual([true, expect.stringMatching(why)]);
  });

  test('cannot leave a goal with nothing to prove', () => {
    expect(diamond().split('T-1', { drop: ['T-2', 'T-3', 'T-4', 'T-5'] }).message).toMatch(/no sub-card/);
  });
});
