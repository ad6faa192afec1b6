import { parse } from 'yaml';
import { editCard } from '../../src/protocol/commands/edit.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { stepsOfSpan } from '../../src/protocol/commands/span.command.js';
import { draftFor } from '../../src/protocol/graph/picture.js';
import { briefOnParts } from '../../src/protocol/graph/span.brief.js';
import { repositoriesOf, turnToLand } from '../../src/protocol/graph/span.js';
import { PLAN, STORY } from '../support/sample.js';
import { READY } from '../support/scenes.js';
import { Cards } from './cards.js';
import { actor } from './world.js';

const person = actor('max', 'member');
const PROVEN = { lane: 'done', delivery: { commit: 'c' } };
const ORDERED = { lane: 'done', delivery: { commit: 'c', order: { goal: 'land' } } };

function board(options) {
  const cards = new Cards(options);
  cards.board.repositoryNames = ['shop', 'api', 'docs'];
  return cards;
}

/** T-2 spans api and shop, with the parts T-3 and T-4. */
function spanning({ fields, ...options } = {}) {
  const cards = board(options);
  const [whole, ...parts] = [0, 1, 2].map(cards.unborn);
  for (const [card, command] of stepsOfSpan({ title: 'Codes', ...fields }, ['api', 'shop'], whole, parts)) {
    expect(cards.on(card, person, command)).toBeUndefined();
  }
  return cards.settle();
}

const turnOf = (cards, id) => turnToLand(cards.get(id), ['T-3', 'T-4'].map(cards.get), cards.board);

test('a new card names each repository once, in any letter case, and is refused with the cause', () => {
  const named = (fields) => repositoriesOf(board().board, { title: 'Codes', ...fields });
  expect(named({ repositories: [' API', 'shop', 'api'] })).toEqual(['api', 'shop']);
  expect(named({ repositories: ['api', 'apj'] }).message).toContain('has no repository "apj"');
  expect(named({ repositories: ['api'], repository: 'shop' }).message).toContain('not both');
  expect(named({ repositories: ['api', 'shop'], plan: PLAN }).message).toContain('takes no plan');
});

test('only the first part gets a run, and the next begins once that is proven', () => {
  const cards = spanning({ fields: { description: 'All of it.', priority: 'high' } });
  expect(cards.get('T-2')).toMatchObject({ run: null, runCount: 0, subCards: ['T-3', 'T-4'] });
  expect(cards.get('T-3')).toMatchObject({ repository: 'api', priority: 'high', run: { lane: 'backlog' } });
  expect(cards.get('T-4')).toMatchObject({ title: 'Codes (shop)', description: 'All of it.', run: null });
  expect([cards.says('T-2'), cards.says('T-4')]).toEqual(['Not yet proven in api, shop.', 'Waits for T-3.']);

  cards.set('T-3', PROVEN);
  expect(cards.get('T-4').run).toMatchObject({ specialist: 'backlog-refiner' });
  expect(cards.set('T-4', PROVEN).says('T-2')).toBe('Proven in api, shop, and ready to land.');
  expect(cards.land('T-3').says('T-2')).toBe('Partly landed: in api, and not yet in shop.');
  expect(cards.land('T-4').get('T-2').lane).toBe('done');
});

test("a part's proof frees no card but its siblings", () => {
  const cards = spanning().set('T-3', PROVEN);
  const story = {
    ...STORY,
    dependencies_and_sequencing: { ...STORY.dependencies_and_sequencing, depends_on: ['T-3'] },
  };
  const outsider = cards.add({ ...READY, story });
  expect(cards.settle().says(outsider)).toBe('Waits for T-3 to land.');
  expect(cards.on('T-2', person, moveCard({ to: 'done' })).unmet).toMatchObject([{ gate: 'sub_cards' }]);
});

test('the first part waits for what the story depends on, and every part reads its criteria', () => {
  const story = { ...STORY, dependencies_and_sequencing: { depends_on: ['t-1'] } };
  const cards = spanning({ fields: { story } });
  expect(cards.get('T-3')).toMatchObject({ dependsOn: ['T-1'], run: null });
  expect(briefOnParts(cards.get('T-2'), [{ id: 'T-3', repository: 'api', patch: 'x'.repeat(1e5) }])).toMatch(
    /id: AC1[^]*T-3, in api:\n```diff\nx{16000}…\n```$/,
  );
});

test('no part lands until all are proven, and then each in its turn', () => {
  const cards = spanning().set('T-3', ORDERED);
  expect(turnOf(cards, 'T-3').message).toContain('T-4 must be proven first');
  cards.set('T-4', { ...PROVEN, archived: true });
  expect(turnOf(cards, 'T-3').message).toContain('T-4 must be proven first');

  cards.set('T-4', { ...ORDERED, archived: false });
  expect(turnOf(cards, 'T-3')).toBeUndefined();
  expect(turnOf(cards, 'T-4')).toMatchObject({ message: 'T-3 lands first.', needsPerson: false });
  expect(turnOf(cards.set('T-3', PROVEN), 'T-4').needsPerson).toBe(true);
  expect(turnOf(cards.land('T-3'), 'T-4')).toBeUndefined();
});

test('a part that reached the last lane with nothing to deliver holds up no other', () => {
  expect(turnOf(spanning().set('T-3', { lane: 'done' }).set('T-4', ORDERED), 'T-4')).toBeUndefined();
});

test('each part keeps a repository to itself, through a split, an edit and a new plan', () => {
  const twins = [{ title: 'One' }, { title: 'Two', repository: 'SHOP' }];
  expect(board().split('T-1', { cards: twins, together: true }).message).toContain('two would be in shop');

  const cards = spanning();
  expect(cards.on('T-4', person, editCard({ repository: 'api' })).message).toContain('so it stays there');
  expect(cards.split('T-4', { cards: twins }).message).toContain('Give that a new plan instead');
  expect(cards.split('T-2', { cards: [{ title: 'More', repository: 'api' }] }).message).toContain(
    'two would be in api',
  );

  cards.land('T-3').on('T-4', person, moveCard({ to: 'blocked', reason: 'The page is gone.' }));
  expect(cards.settle().says('T-2')).toMatch(/^Partly landed: in api, and not yet in shop. T-4 is blocked/);
  const draft = draftFor(cards.get('T-2'), ['T-3', 'T-4'].map(cards.get), cards.board);
  expect(cards.split('T-2', parse(draft))).toBeUndefined();
  expect(cards.get('T-5')).toMatchObject({ isPart: true, repository: undefined, run: { lane: 'backlog' } });
});
