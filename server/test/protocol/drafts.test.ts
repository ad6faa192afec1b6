import { checkDraft, draftOfCard } from '../../src/protocol/card-draft.js';
import { readCardEdit } from '../../src/protocol/card-input.js';
import { editCard } from '../../src/protocol/commands/edit.command.js';
import { toYaml } from '../../src/protocol/documents/yaml.js';
import { PLAN, STORY } from '../support/sample.js';
import { actor, World } from './world.js';

const [me, teammate] = [actor('lead', 'member'), actor('teammate', 'member')];

function editing(fields = { story: STORY, plan: PLAN }, lane = 'backlog') {
  const world = new World({ fields });
  world.card = { ...world.card, lane };
  const situation = () => ({ card: world.card, board: world.board, actor: me, facts: {}, now: world.now });
  const draft = draftOfCard(situation());
  return {
    ...draft,
    world,
    check: (yaml) => checkDraft(situation(), yaml, draft.base),
    save: (yaml, base = draft.base) => world.submit(me, editCard(readCardEdit({ yaml }), { base })),
  };
}

test("a save keeps others' changes to other fields, and to other keys of the story", () => {
  const { world, yaml, save } = editing();
  world.edit(teammate, { priority: 'urgent', story: { ...STORY, language: 'zh', extra: 1 } });

  expect(save(yaml.replace('A card', 'Mine').replace(STORY.user_value, 'My value'))).toBeUndefined();

  expect(world.card).toMatchObject({ title: 'Mine', priority: 'urgent' });
  expect(world.card.sections.story).toEqual({ ...STORY, language: 'zh', extra: 1, user_value: 'My value' });
});

test('a value that both changed is refused whole, and either side can then be chosen', () => {
  const { world, yaml, check, save } = editing();
  world.edit(teammate, { labels: ['tax'], story: { ...STORY, user_value: 'Their value' } });
  const mine = yaml.replace('A card', 'Mine').replace(STORY.user_value, 'My value');

  expect(save(mine)).toMatchObject({ code: 'conflict', message: expect.stringContaining('story.user_value') });
  expect(world.card.title).toBe('A card');

  const { base, fields } = check(mine).conflict;
  expect(fields.flatMap(({ clashes }) => clashes)).toEqual([
    { path: 'story.user_value', mine: 'My value', theirs: 'Their value' },
  ]);
  expect(save(fields.map((field) => field.withTheirs ?? field.withMine).join(''), base)).toBeUndefined();
  expect(world.card).toMatchObject({
    title: 'Mine',
    labels: ['tax'],
    sections: { story: { user_value: 'Their value' } },
  });
});

test('the same change by both is no conflict, and a field that the base lacks is not overwritten', () => {
  const { world, save } = editing();
  world.edit(teammate, { title: 'Same' });

  expect(save('title: Same')).toBeUndefined();
  expect(save('title: Other', {})).toMatchObject({ code: 'conflict' });
});

test('an untouched description does not bring back the story that it once held', () => {
  const described = (user_value) => `\`\`\`yaml\n${toYaml({ story: { user_value } })}\`\`\``;
  const { world, yaml, save } = editing({ description: described('Old') });
  world.edit(teammate, { description: described('New') });

  save(yaml.replace('A card', 'Mine'));

  expect(world.card).toMatchObject({ title: 'Mine', sections: { story: { user_value: 'New' } } });
});

test('a story that freezes during an edit stops only a change to it', () => {
  const { world, yaml, check, save } = editing();
  world.card = { ...world.card, lane: 'dev' };

  expect(check(yaml.replace(STORY.user_value, 'Mine')).problems).toMatchObject([
    { line: 5, column: 1, blocks: true, message: expect.stringContaining('frozen') },
  ]);
  expect(save(yaml.replace('A card', 'Mine'))).toBeUndefined();
  expect(editing(undefined, 'dev')).toMatchObject({ frozen: [{ name: 'story' }, { name: 'plan' }] });
});

test('each problem has its place, and an unfinished plan does not block a save', () => {
  const { yaml, check } = editing({});

  expect(check(yaml)).toEqual({ problems: [], conflict: null });
  expect(check(`${yaml}plan:\n  steps: 3`).problems).toEqual([
    { line: 8, column: 3, message: 'plan.steps must be a list', blocks: true },
  ]);
  expect(check(`${yaml}plan:\n  steps: [a]`).problems.map(({ blocks }) => blocks)).toEqual([false, false]);
  expect(check(yaml.replace('labels: []', '')).problems[0].message).toContain('write labels: []');
  expect(check('title: [').problems).toMatchObject([{ line: 1, blocks: true }]);
});
