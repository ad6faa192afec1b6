import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { mapValues } from 'es-toolkit';
import { parse } from 'yaml';
import { describeTool } from '../../src/api/mcp/tools.js';
import { EDITOR_SCHEMAS } from '../../src/cli/editor-schemas.js';
import { briefFor } from '../../src/protocol/brief.js';
import { checkDraft, draftOfCard } from '../../src/protocol/card-draft.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { revokeWaiver, waive } from '../../src/protocol/commands/override.command.js';
import { routesOf } from '../../src/protocol/route.js';
import { loadWorkflow } from '../../src/protocol/workflows/source.js';
import { viewOfWorkflow } from '../../src/protocol/workflows/view.js';
import { SPECIALISTS, workflowOf } from '../support/catalog.js';
import { APPROVAL, DEFAULT_WORKFLOW, SAMPLE, STORY } from '../support/sample.js';
import { ROOT } from '../support/scratch.js';
import { NOTE, PRESS } from '../support/workflows.js';
import { actor, World } from './world.js';

const [ada, max, bot] = [actor('ada', 'admin'), actor('max', 'member'), actor('bot', 'agent')];

const worldOf = (yaml, fields) => new World({ workflow: workflowOf(yaml), fields });
const move = (world, to) => world.submit(max, moveCard({ to, reason: 'Because.' }));
const movesOf = (world) => routesOf(world.board.workflow, world.card).map(({ to }) => to.id);
const withLanes = (...lanes) => `id: w\nlanes:\n${lanes.map((lane) => `- { ${lane} }\n`).join('')}`;
const withSchema = (schema) =>
  `${withLanes('id: a, exit: [doc]', 'id: b')}sections:\n  doc:\n    schema:\n      ${schema}\n`;

describe('a custom section', () => {
  test('is a gate: missing, then failed with each fault, then met', () => {
    const world = worldOf(PRESS);
    expect(move(world, 'legal').unmet).toMatchObject([{ gate: 'note', state: 'missing' }]);

    world.edit(max, { note: { headline: 'lower case', link: 'nowhere', extra: 1 } });
    const [{ state, message }] = move(world, 'legal').unmet;
    expect(state).toBe('failed');
    expect(message).toMatch(/note.extra is not allowed.*note.headline must match.*note.link must match format "uri"/);

    world.edit(max, { note: NOTE });
    expect(move(world, 'legal').outcome).toBe('moved');
  });

  test('cannot be rewritten behind its gate, and is judged again after a send-back', () => {
    const world = worldOf(PRESS);
    world.edit(max, { note: NOTE });
    move(world, 'legal');
    world.submit(bot, claimCard);
    for (const who of [ada, bot])
      expect(world.edit(who, { note: {} })).toMatchObject({ code: 'forbidden', gate: 'note' });
    move(world, 'held');
    expect(world.edit(ada, { note: {} })).toMatchObject({ code: 'forbidden' });
    expect(world.card.sections.note).toEqual(NOTE);

    move(world, 'draft');
    world.edit(max, { note: {} });
    expect(move(world, 'legal').outcome).toBe('refused');
  });

  test('of the last lane must pass as it is written, since no gate follows', () => {
    const world = worldOf(PRESS.replace(/lanes:[^]*/, 'lanes: [{ id: a }, { id: b, specialist: writer }]'));
    move(world, 'b');
    expect(world.edit(max, { note: {} }).message).toContain('note.headline is required');
    expect(world.edit(max, { note: NOTE })).toBeUndefined();
  });

  test('can be waived by name', () => {
    const world = worldOf(PRESS);
    world.submit(ada, waive({ kind: 'gate', name: 'Note', reason: 'It was said on stage.' }, []));
    expect(move(world, 'published').outcome).toBe('moved');
    expect(world.log.findLast(({ event }) => event.type === 'moved').event.waived).toEqual(['note']);
  });

  test('is offered, checked and merged in the YAML editor', () => {
    const world = worldOf(PRESS);
    const situation = () => ({ card: world.card, board: world.board, actor: max, now: 0, facts: {} });
    expect(draftOfCard(situation()).yaml).toContain('# note:\n');

    world.edit(max, { note: NOTE });
    const { yaml, base } = draftOfCard(situation());
    world.edit(ada, { note: { ...NOTE, headline: 'Theirs' } });
    const { problems, conflict } = checkDraft(situation(), yaml.replace(NOTE.headline, 'mine'), base);
    expect(problems).toMatchObject([{ line: 6, message: expect.stringContaining('note.headline'), blocks: false }]);
    expect(conflict.fields.at(-1).clashes).toEqual([{ path: 'note.headline', mine: 'mine', theirs: 'Theirs' }]);
  });

  test("is in its specialist's brief, and in a tool schema whose references still resolve", () => {
    const { card, board } = worldOf(PRESS);
    const brief = briefFor(card, board.workflow, { baseCommit: '', checks: [], comments: [] });
    expect(brief).toMatch(
      /readers in a hurry[^]*- note: [^]*Or it may go to "published"[^]*What readers are told[^]*maxLength/,
    );

    const { inputSchema } = describeTool('update_card', board.workflow.first.specialist, board.workflow);
    const validate = new Ajv({ validateFormats: false }).compile(inputSchema);
    expect(Object.keys(inputSchema.properties)).toEqual(['comment', 'note']);
    expect([NOTE, { ...NOTE, headline: 'lower' }].map((note) => validate({ note }))).toEqual([true, false]);
  });

  test('with a pattern that would take years fails its gate, and costs that time only once', () => {
    const world = worldOf(withSchema("{ type: string, pattern: '^(a+)+$' }"));
    world.edit(max, { doc: `${'a'.repeat(60)}!` });
    expect(move(world, 'b').unmet).toMatchObject([
      { state: 'failed', message: expect.stringContaining('could not be checked') },
    ]);

    const before = process.cpuUsage();
    for (let count = 0; count < 20; count++) move(world, 'b');
    expect(process.cpuUsage(before).user).toBeLessThan(500_000);
    world.edit(max, { doc: 'aaa' });
    expect(move(world, 'b').outcome).toBe('moved');
  });

  test.each([
    ['type: strng', '8:7: sections.doc.schema.type must be one of: array'],
    ['requierd: [a]', '8:7: sections.doc.schema.requierd is not a keyword'],
    ['$ref: https://example.com/doc.json', '8:7: sections.doc.schema.$ref must point into this schema'],
    ["$ref: '#/$defs/none'", "8:7: sections.doc.schema.$ref must be corrected: can't resolve"],
    ["$ref: '#'", 'never finishes a check'],
    ['$async: true', '8:7: sections.doc.schema.$async is not supported'],
    ["pattern: '('", '8:7: sections.doc.schema.pattern must be corrected: Invalid regular expression'],
    ['format: postcode', '8:7: sections.doc.schema.format must be corrected: unknown format'],
    ['{ required: [a], additionalProperties: false }', 'requires a and does not allow it'],
    [`${'{ not: '.repeat(22)}{}${' }'.repeat(22)}`, 'is nested deeper than the limit of 20 levels'],
    [`description: ${'x'.repeat(17_000)}`, 'is larger than the limit of 16 KB'],
  ])('is refused on load for its schema: %#', (schema, message) => {
    expect(workflowOf(withSchema(schema)).message).toContain(message);
  });
});

describe('moves', () => {
  const CODE = 'id: dev, specialist: dev-executor, exit: [committed]';

  test('may go past a lane, through the gates at both ends, and never back into it', () => {
    const world = worldOf(PRESS);
    expect(move(world, 'published').unmet).toMatchObject([{ gate: 'note' }]);
    world.edit(max, { note: NOTE });
    move(world, 'published');
    expect(movesOf(world)).toEqual(['draft', 'held']);
    move(world, 'held');
    expect(movesOf(world)).toEqual(['draft']);

    for (const lane of ['draft', 'legal', 'published']) move(world, lane);
    expect(movesOf(world)).toEqual(['draft', 'legal', 'held']);
  });

  test('narrow the ways back, also through a holding lane, which always has a way out', () => {
    const lanes = ['id: a', 'id: b', 'id: c, moves: [B, d, x]', 'id: d, moves: [x]', 'id: x, holding: true'];
    const world = worldOf(withLanes(...lanes));
    for (const lane of ['b', 'c']) move(world, lane);
    expect(move(world, 'a').unmet).toMatchObject([{ gate: 'transition', remedy: 'From c it can go to: b, d, x.' }]);
    move(world, 'x');
    expect(movesOf(world)).toEqual(['b', 'c']);
    for (const lane of ['c', 'd', 'x']) move(world, lane);
    expect(movesOf(world)).toEqual(['a']);
  });

  test('deliver nothing for a card that went past the code, even if it was once there', () => {
    const world = worldOf(withLanes('id: triage, moves: [dev, done]', CODE, 'id: check', 'id: done'));
    world.commit('green');
    for (const lane of ['dev', 'check', 'triage', 'done']) move(world, lane);
    expect(world.card).toMatchObject({ lane: 'done', passedCommit: 'c1', delivery: null });
  });

  test('take a card whose waiver is revoked back the way that it came', () => {
    const world = worldOf(withLanes(`${CODE}, moves: [check, done]`, 'id: check', 'id: done, entry: [fitness]'));
    world.commit('green');
    world.submit(ada, waive({ kind: 'gate', name: 'fitness', reason: 'It is urgent.' }, []));
    move(world, 'done');
    world.submit(ada, revokeWaiver({ kind: 'gate', name: 'fitness' }));
    expect(world.card).toMatchObject({ lane: 'dev', delivery: null });
  });

  test('to two lanes are two requests', () => {
    const world = worldOf(withLanes(`${CODE}, moves: [a, b]`, 'id: a, entry: [fitness]', 'id: b, entry: [fitness]'));
    world.commit('green');
    for (const lane of ['a', 'b']) move(world, lane);
    world.endCheck(world.beginCheck(), 'pass');
    expect(world.card.lane).toBe('b');
  });

  test.each([
    [['id: a, moves: [c]', 'id: b'], '3:20: lanes[0].moves[0] must be one of: b'],
    [['id: a, moves: [c]', 'id: b', 'id: c'], '4:3: lanes[1] cannot be reached. Add b to the moves of an earlier lane'],
    [['id: a', 'id: b, moves: [a]', 'id: c'], '4:3: lanes[1] has no way out'],
    [['id: a, moves: [b]', 'id: b, moves: []', 'id: x, holding: true'], '5:3: lanes[2] cannot be reached'],
    [['id: a', 'id: b', 'id: x, holding: true, moves: [a]'], 'moves cannot be set on a holding lane'],
    [[CODE, 'id: b, moves: []'], 'lanes[1] has no way back to dev, where code is mended'],
    [['id: a, moves: [dev, z]', CODE, 'id: z, entry: [report]'], 'lanes[0] cannot be left for z: that needs a report'],
    [
      ['id: a, moves: [dev, z]', CODE, 'id: z, entry: [committed]'],
      'lanes[0] cannot be left for z: that needs a commit',
    ],
    [['id: a, exit: [report], moves: [b, z]', 'id: b', 'id: z'], 'cannot be left for z: no gate looks at the commit'],
    [['id: a', 'id: b, needs_approval: true'], 'an approval is of a commit'],
    [[CODE, 'id: b, specialist: todo-orchestrator', 'id: z'], 'writes the plan, which is frozen from dev on'],
    [['id: a, name: Same', 'id: b, name: same'], 'lanes[1].name is already the name of another lane'],
  ])('are checked on load: %j', (lanes, message) => {
    expect(workflowOf(withLanes(...lanes)).message).toContain(message);
  });
});

test.each([
  ['  note:', '  plan:', '4:3: sections.plan is the name of a built-in'],
  ['  note:', '  title:', '4:3: sections.title is the name of a built-in'],
  ['  note:', '  My Note:', 'sections.My Note must be named with a small letter'],
  ['entry: [note]', 'entry: [notes]', '29:13: lanes[2].entry[0] must be one of: story'],
  ['writes: note', 'writes: memo', '19:5: specialists[0].writes must be one of: story'],
  ['get_card,', 'rm_card,', '20:13: specialists[0].tools[0] must be one of: get_card'],
  ['update_card,', '', '20:5: specialists[0].tools must hold update_card'],
  ['specialist: writer', 'specialist: editor', 'writer. Or define it under specialists'],
  ['entry: [note]', 'specialist: writer', 'would rewrite the note of draft after its last gate'],
])('a name that is unknown or taken is refused with its line: %j to %j', (text, slip, message) => {
  expect(workflowOf(PRESS.replace(text, slip)).message).toContain(message);
});

test('a workflow with no code lane delivers nothing, though its review names a commit', () => {
  const world = worldOf(withLanes('id: a, specialist: review-guard, exit: [review]', 'id: b'), { story: STORY });
  world.edit(max, { review: APPROVAL });
  move(world, 'b');
  expect(world.card).toMatchObject({ lane: 'b', delivery: null });
});

describe('loading', () => {
  const load = (text, beside) => loadWorkflow({ name: 'workflow.yaml', text }, SPECIALISTS, beside);
  const shown = ({ workflow }) => viewOfWorkflow(workflow, '');
  const reporter = { ...SPECIALISTS.get('done-reporter'), prompt: 'Be brief.' };
  const fileOf = (specialist, name = 'own.yaml') => ({ name, text: JSON.stringify(specialist) });

  test('gives the same for CRLF, a byte order mark and other letter case', () => {
    const typed = PRESS.replace('[note]', '[Note]').replace('writes: note', 'writes: NOTE').replace('[legal', '[Legal');
    expect(shown(load(`\uFEFF${typed.replaceAll('\n', '\r\n')}`))).toEqual(shown(load(PRESS)));
  });

  test("writes the specialists' files into one text, where they still replace shipped ones", () => {
    const { yaml, notes } = load(DEFAULT_WORKFLOW, [fileOf(reporter), fileOf({ ...reporter, id: 'spare' })]);
    expect(yaml).toContain('# A card goes through the lanes');
    expect(workflowOf(yaml).withLast('done-reporter', 'done-reporter').last.specialist.prompt).toBe('Be brief.');
    expect(notes).toEqual(['No lane uses the file of spare.']);
  });

  test("names the specialist's own file for a fault in it", () => {
    expect(load(PRESS, [fileOf({ ...reporter, tools: ['rm'] })]).message).toMatch(/^own.yaml:1:\d+: tools\[0\]/);
    expect(load(PRESS, [fileOf(reporter), fileOf(reporter, 'twin.yaml')]).message).toMatch(
      /^twin.yaml:1:2: id is already/,
    );
  });

  test('warns that without an approval gate a card can change its own rules', () => {
    expect(load(withLanes('id: a, exit: [committed]', 'id: b')).notes).toEqual([expect.stringContaining('.sluice')]);
  });
});

describe('the schemas for editors', () => {
  const read = (...path) => readFileSync(join(ROOT, ...path), 'utf8');

  test('are as `npm run schema` would write them', () => {
    expect(mapValues(EDITOR_SCHEMAS, (_, name) => read('schemas', `${name}.schema.json`))).toEqual(EDITOR_SCHEMAS);
  });

  test.each([
    ['workflow', parse(PRESS), { lanes: 1 }],
    ['specialist', SPECIALISTS.get('dev-executor'), { tools: ['rm'] }],
    ['card', SAMPLE, { priority: 'soon' }],
    ['agent', parse(read('specialists/agents/codex.yaml')), { comand: 'x' }],
    ['config', parse(read('.sluice/config.yaml')), { concurrency: 0 }],
  ])('describe every key of a %s, and tell a good one from a bad', (name, good, slip) => {
    const schema = JSON.parse(EDITOR_SCHEMAS[name]);
    const validate = new Ajv({ allowUnionTypes: true }).compile(schema);
    expect([good, { ...good, ...slip }].map((value) => validate(value))).toEqual([true, false]);
    expect(Object.keys(schema.properties).filter((key) => !schema.properties[key].description)).toEqual([]);
  });
});
