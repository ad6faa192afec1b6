import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'yaml';
import { briefFor } from '../../src/protocol/brief.js';
import { parseYaml } from '../../src/protocol/documents/yaml.js';
import { convertKandev } from '../../src/protocol/kandev/convert.js';
import { Refusal } from '../../src/protocol/refusal.js';
import { workflowOf } from '../support/catalog.js';
import { World } from './world.js';

const FILE = readFileSync(new URL('../support/kandev.yaml', import.meta.url), 'utf8');

const convert = (text, choice) => convertKandev(parseYaml(text, 'kandev.yaml'), choice);
const fileOf = (steps, more) =>
  JSON.stringify({ version: 1, type: 'kandev_workflow', workflows: [{ name: 'Flow', steps, ...more }] });
const inOrder = (...steps) => fileOf(steps.map((step, position) => ({ position, ...step })));
const played = (name, ...types) => ({
  name,
  events: {
    on_enter: ['auto_start_agent', ...types].map((type) => ({ type })),
    on_turn_complete: [{ type: 'move_to_next' }],
  },
});
const gatesOf = (text) => workflowOf(convert(text).yaml).path.map(({ id, exit }) => [id, ...exit].join(' '));

test('an import keeps order, limits and prompts, and its last lane needs checks and a person', () => {
  const workflow = workflowOf(convert(FILE, 'shop FLOOR').yaml);

  expect(workflow.lanes).toMatchObject([
    { name: 'Icebox', skipWhenMet: true, specialist: null },
    { name: 'Making', wipLimit: 2, builds: true, exit: ['committed', 'report', 'fitness'] },
    { name: 'Second look', builds: false, personReviews: true, skipWhenMet: true },
    { name: 'Shipped', entry: ['committed', 'fitness', 'approval'], needsApproval: true },
  ]);
  const card = { ...new World({ workflow }).card, lane: 'making' };
  const brief = briefFor(card, workflow, { baseCommit: 'a'.repeat(40), checks: [], comments: [] });
  expect(brief).toMatch(/Prices are in cents\.\n\nMake this, with a test:\n\[the request.*\][^]*title: A card/);
});

test('what has no equivalent is listed by step, and in the file', () => {
  const { losses, yaml } = convert(FILE, '1');

  expect(losses.map(({ step, what }) => `${step}: ${what}`)).toEqual([
    'null: is_start_step on Making',
    'null: agent_profile {"agent_name":"Some Agent","model":"large"}',
    'Making: on_enter set_session_mode {"mode":"acceptEdits"}',
    'Making: pull_from_step_position 0',
    'Shipped: color "bg-green-500"',
    'Shipped: auto_archive_after_hours 48',
  ]);
  expect(yaml).toContain('# Shipped: auto_archive_after_hours 48. A card stays');
});

test('JSON, and a file with a byte order mark and CRLF, give the same', () => {
  for (const text of [JSON.stringify(parse(FILE)), `\uFEFF${FILE.replaceAll('\n', '\r\n')}`]) {
    expect(convert(text, '1')).toEqual(convert(FILE, '1'));
  }
});

test.each([
  [
    'a plan that waits gets an approval',
    [{ name: 'Think', events: { on_enter: [{ type: 'enable_plan_mode' }] } }, played('Make'), { name: 'Done' }],
    ['think plan plan_approval', 'make committed report fitness', 'done'],
  ],
  [
    'failing tests may be handed on, and a review follows the code',
    [{ name: 'New' }, played('Red tests'), played('Implement'), played('Code review'), { name: 'Done' }],
    ['new', 'red-tests report', 'implement committed report fitness', 'code-review review', 'done'],
  ],
  [
    'work in the only step gets a lane on each side',
    [played('Done')],
    ['inbox', 'done committed report fitness', 'done-2'],
  ],
  [
    'reviews alone are of a named change',
    [{ name: '等待' }, played('Review'), { name: '完成' }],
    ['step', 'review findings', 'step-2'],
  ],
])('%s', (_, steps, gates) => {
  expect(gatesOf(inOrder(...steps))).toEqual(gates);
});

test.each([
  [FILE, undefined, 'holds 2 workflows. Pick one by its name or number: 1 "Shop floor", 2 "Second opinion"'],
  [FILE, 'Other', 'no workflows named "Other"'],
  [FILE.replace('version: 1', 'version: 3'), '1', 'kandev.yaml:1:1: version must be 1'],
  [FILE.replace('position: 25\n', 'position: 10\n'), '1', 'steps[3].position is already the position'],
  [FILE.replace('wip_limit: 2', 'wip_limit: many'), '1', 'wip_limit must be a whole number'],
  [fileOf([]), undefined, 'has 0 steps'],
])('bad input %# is refused with its cause', (text, choice, cause) => {
  expect(convert(text, choice).message).toContain(cause);
});

const NAMES = ['Done', 'done', 'Done 2', 'done-2', 'Inbox', 'Plan', 'Review', 'Work', 'QA', '评审', '1', 'a\n# b: c'];
const text = fc.oneof(fc.constantFrom(...NAMES), fc.string({ unit: 'binary', minLength: 1, maxLength: 70 }));
const actions = (...types) =>
  fc.array(
    fc.record(
      { type: fc.constantFrom(...types, 'new_action'), config: fc.record({ step_position: fc.nat(8) }) },
      { requiredKeys: ['type'] },
    ),
    { maxLength: 3 },
  );
const moves = actions('move_to_next', 'move_to_previous', 'move_to_step');
const step = fc.record(
  {
    name: text,
    position: fc.integer({ min: -3, max: 40 }),
    prompt: text,
    is_start_step: fc.boolean(),
    wip_limit: fc.nat(3),
    new_key: fc.constant(true),
    events: fc.record({
      on_enter: actions('auto_start_agent', 'enable_plan_mode', 'run_code_review'),
      on_turn_start: moves,
      on_turn_complete: moves,
    }),
  },
  { requiredKeys: ['name', 'position'] },
);

test('any well-formed file converts to a workflow that loads, keeps what it says and guards its code', () => {
  const steps = fc.uniqueArray(step, { selector: ({ position }) => position, minLength: 1, maxLength: 7 });
  const property = fc.property(steps, (given) => {
    const converted = convert(fileOf(given));
    if (converted instanceof Refusal) return expect(converted.message).toMatch(/must not be empty|holds a NUL/);
    const workflow = workflowOf(converted.yaml);
    expect(workflow).not.toBeInstanceOf(Refusal);

    const sorted = given.toSorted((a, b) => a.position - b.position);
    const limits = workflow.lanes.flatMap(({ wipLimit }) => wipLimit ?? []);
    expect(limits).toEqual(sorted.flatMap(({ wip_limit }) => wip_limit || []));
    const prompts = (parse(converted.yaml).specialists ?? []).map(({ prompt }) => prompt).join();
    for (const { prompt = '' } of given) expect(prompts).toContain(prompt.trim());
    const unknown = converted.losses.filter(({ what }) => /new_key|new_action/.test(what));
    expect(unknown).toHaveLength(JSON.stringify(given).match(/new_key|new_action/g)?.length ?? 0);
    if (workflow.lanes.some(({ builds }) => builds)) {
      expect(workflow.path.at(-1).entry).toEqual(expect.arrayContaining(['committed', 'fitness', 'approval']));
    }
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});
