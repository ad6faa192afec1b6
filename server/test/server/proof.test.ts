import { stringify } from 'yaml';
import { must, TestBoard } from '../support/board.js';
import { BROKEN_CHANGE, commit, fitnessFile, git, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { ANYWHERE, APPROVAL, PLAN, REPORT, STORY } from '../support/sample.js';
import { Sluice } from '../support/sluice.js';

let sluice, board;
beforeAll(async () => {
  sluice = await Sluice.start();
  board = await TestBoard.create(sluice, { via: 'mcp', files: { ...SHOP, 'docs/old.md': 'Old.\n' } });
});
afterAll(() => sluice.remove());

const verifying = (command, more) => ({ verify: [{ criterion: 'AC1', command, ...more }] });

/** The first unmet gate of the move to Review. */
async function refusalOf(files, plan, on = board) {
  const { id } = await on.cardBuilt(files, plan);
  return (await on.builder.move(id, 'review')).unmet[0];
}

const failedBy = (gate, words) => ({ gate, state: 'failed', message: expect.stringContaining(words) });

describe('criteria go from red to green', () => {
  test.each([
    ['a test that passes without the change', { ...GOOD_CHANGE, 'test/discount.test.js': '// Nothing.\n' }, {}],
    ['verify: true', GOOD_CHANGE, verifying('true')],
    ['a change of nothing but tests', { 'test/note.txt': '' }, verifying('git diff --quiet main && exit 1; true')],
    ['an old test', GOOD_CHANGE, verifying('node test/total.test.js')],
    ["a command that looks only at the card's tests", GOOD_CHANGE, verifying('test -e test/discount.test.js')],
  ])('%s proves nothing', async (_, files, plan) => {
    expect(await refusalOf(files, plan)).toMatchObject(failedBy('criteria', 'passes without the change'));
  });

  test('deleting the test that fails is no way from red to green', async () => {
    const files = { 'test/total.test.js': null, 'src/discount.js': '' };
    const refusal = await refusalOf(files, verifying('! test -e test/total.test.js'));
    expect(refusal).toMatchObject(failedBy('criteria', 'passes without the change'));
  });

  test('one command cannot prepare the ground for another', async () => {
    const verify = [
      { criterion: 'AC2', command: 'touch planted', already_holds: true },
      { criterion: 'AC1', command: 'test -e planted' },
    ];
    expect(await refusalOf(GOOD_CHANGE, { verify })).toMatchObject(
      failedBy('criteria', 'AC1: `test -e planted` fails'),
    );
  });

  test('a command that never ends without the change is not red', async () => {
    const files = { ...SHOP, '.sluice/config.yaml': 'verify_timeout_seconds: 1' };
    const plan = verifying('test -e src/discount.js || tail -f /dev/null');
    const refusal = await refusalOf(GOOD_CHANGE, plan, await TestBoard.create(sluice, { files }));
    expect(refusal).toMatchObject(failedBy('criteria', 'does not finish without the change'));
  });

  test('the base says which files are tests', async () => {
    const own = await TestBoard.create(sluice, { files: { ...SHOP, '.sluice/config.yaml': 'tests: [spec]' } });
    const files = { ...GOOD_CHANGE, 'spec/empty.js': '' };
    const refusal = await refusalOf(files, { ...ANYWHERE, ...verifying('node spec/empty.js') }, own);
    expect(refusal).toMatchObject(failedBy('criteria', 'passes without the change'));
  });

  test('a refusal names the failing tests, from JUnit XML', async () => {
    const command = 'node --test --test-reporter=junit --test-reporter-destination=junit.xml test/named.js';
    const fitness = fitnessFile({ ...UNIT_TESTS, command });
    const own = await TestBoard.create(sluice, {
      files: { ...SHOP, 'test/named.js': '', 'fitness/tests.md': fitness },
    });
    const named = `import test from 'node:test';\ntest('rounds half up', () => { throw new Error(); });\ntest('adds', () => {});`;
    const { id } = await own.cardBuilt({ ...GOOD_CHANGE, 'test/named.js': named }, verifying(command));

    expect((await own.builder.move(id, 'review')).unmet).toMatchObject([
      { gate: 'fitness', message: expect.stringMatching(/Failing tests: [^,]*rounds half up\./) },
      { gate: 'criteria', message: expect.stringMatching(/Failing tests: [^,]*rounds half up\./) },
    ]);
  });

  test("the reviewer is given each test's source and red output", async () => {
    const { id } = await board.cardInReview(GOOD_CHANGE, PLAN);
    const { brief } = await board.reviewer.claim(id);

    expect(brief).toContain('Red, then green: AC1. Still holding: AC2.');
    expect(brief).toContain("Cannot find module 'src/discount.js'");
    expect(brief).toContain(GOOD_CHANGE['test/discount.test.js']);
  });

  test('a new plan makes the evidence stale', async () => {
    const { id } = await board.cardInReview();
    await must(board.person.move(id, 'todo', { reason: 'Prove it another way.' }));
    await must(board.person.update(id, { plan: { ...PLAN, ...verifying('true') } }));
    await must(board.person.move(id, 'dev'));

    expect((await board.person.gates(id)).at(-1)).toMatchObject({ gate: 'criteria', state: 'stale' });
    expect(await board.person.move(id, 'review')).toBeRefusedBy('criteria', 'failed');
  });
});

describe('scope', () => {
  test.each([
    ['a stray file', { '.env.example': '' }, '.env.example (added)'],
    ['a deletion', { 'docs/old.md': null }, 'docs/old.md (deleted)'],
    ['a rename into the plan', { 'docs/old.md': null, 'test/old.md': 'Old.\n' }, 'docs/old.md (deleted)'],
    ['a rename out of it', { 'test/total.test.js': null, 'ä b.js': SHOP['test/total.test.js'] }, 'ä b.js (added)'],
  ])('refuses %s', async (_, files, named) => {
    expect(await refusalOf({ ...GOOD_CHANGE, ...files })).toMatchObject(
      failedBy('scope', `Outside the plan: ${named}.`),
    );
  });

  test('lets a file through that the report names with a reason, and no glob there', async () => {
    const { id } = await board.cardBuilt({ ...GOOD_CHANGE, 'docs/new.md': '' });
    const explaining = async (path, reason) => {
      await must(board.builder.update(id, { report: { ...REPORT, extra_paths: [{ path, reason }] } }));
      return board.builder.move(id, 'review');
    };

    expect(await explaining('**', 'Whatever it takes.')).toBeRefusedBy('scope');
    expect(await explaining('docs/new.md', 'TBD')).toBeRefusedBy('scope');
    expect(await explaining('./docs/new.md', 'It tells shoppers.')).toMatchObject({ outcome: 'moved' });
  });

  test('does not count what the base has gained since the card began', async () => {
    const own = await TestBoard.create(sluice);
    const { id } = await own.cardBuilt();
    commit(own.repo, { 'src/other.js': '' });

    expect(await own.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
  });
});

describe('a change cannot weaken its own judge', () => {
  const scripts = (test) => ({ 'package.json': JSON.stringify({ type: 'module', scripts: { test } }) });
  const BREAKS_TOTALS = { ...GOOD_CHANGE, 'src/total.js': 'export const total = () => 0;\n' };
  const plan = { ...ANYWHERE, ...verifying('node test/discount.test.js') };
  let judged;
  beforeAll(async () => {
    const fitness = fitnessFile({ ...UNIT_TESTS, command: 'npm test' });
    const triggers = 'review_triggers: [{ name: money, type: changed_paths, paths: [src/billing/*] }]';
    const rules = { 'fitness/tests.md': fitness, 'fitness/review-triggers.yaml': triggers };
    const files = { ...SHOP, ...scripts('node test/all.js'), ...rules, '.sluice/config.yaml': 'protected: [deploy]' };
    judged = await TestBoard.create(sluice, { files });
  });

  test.each([
    ['deletes the test that it breaks', { ...BREAKS_TOTALS, 'test/total.test.js': null }, 'test/total.test.js'],
    [
      'skips it',
      { ...BREAKS_TOTALS, 'test/total.test.js': `process.exit(0);\n${SHOP['test/total.test.js']}` },
      'test/total.test.js',
    ],
    ['guts the test script', { ...BREAKS_TOTALS, ...scripts('true') }, 'package.json'],
    ['edits a fitness file', { ...GOOD_CHANGE, 'fitness/tests.md': '' }, 'fitness/tests.md'],
    ['touches a protected path', { ...GOOD_CHANGE, 'deploy/keys.txt': '' }, 'deploy/keys.txt'],
    ['fires a review trigger', { ...GOOD_CHANGE, 'src/billing/tax.js': '' }, 'trigger money'],
  ])('one that %s waits for a person, though its checks and its reviewer pass it', async (_, files, named) => {
    const { id } = await judged.cardReviewed({ files, plan });
    const message = expect.stringContaining(named);

    expect((await judged.reviewer.move(id, 'done')).unmet).toMatchObject([{ gate: 'approval', message }]);
    expect((await judged.person.get(id)).attention).toEqual({ reason: 'approval', message });
  });

  test('an honest one, which adds to an old test file, needs nobody', async () => {
    const longer = `${SHOP['test/total.test.js']}assert.equal(total([]), 0);\n`;
    const { id } = await judged.cardReviewed({ files: { ...GOOD_CHANGE, 'test/total.test.js': longer } });

    expect(await judged.reviewer.move(id, 'done')).toMatchObject({ outcome: 'moved' });
  });

  test('nor can it drop a test by going back to a base that lacked it', async () => {
    const own = await TestBoard.create(sluice);
    commit(own.repo, { 'test/later.test.js': "if ((await import('node:fs')).existsSync('src/discount.js')) throw 1;" });
    const { id, worktree } = await own.cardBuilt();
    git(worktree, 'rebase', '--onto', 'HEAD~2', 'HEAD~1');

    expect((await own.builder.move(id, 'review')).unmet[0]).toMatchObject(
      failedBy('committed', 'the base that it was given'),
    );
  });

  test('nor can its author go back and ask for less', async () => {
    const { id } = await board.cardBuilt();
    await must(board.builder.move(id, 'todo', { reason: 'The plan is too hard.' }));
    await must(board.builder.claim(id));
    await must(board.builder.update(id, { plan: { ...PLAN, ...verifying('test -e src/discount.js') } }));
    for (const lane of ['dev', 'review']) await must(board.person.move(id, lane));
    await must(board.person.update(id, { review: APPROVAL }));

    const { unmet } = await board.person.move(id, 'done');
    expect(unmet).toMatchObject([
      { gate: 'approval', message: expect.stringContaining('builder changed the criteria') },
    ]);
  });
});

describe('budgets', () => {
  const lines = (count) => '//\n'.repeat(count);

  test("a file may not grow past its budget, or past its length on the card's base", async () => {
    const budgets = JSON.stringify({ default_max_lines: 5, include_roots: ['src'], extensions: ['.js'] });
    const files = { ...SHOP, 'src/long.js': lines(9), 'fitness/file_budgets.json': budgets };
    const own = await TestBoard.create(sluice, { files });
    const { id, worktree } = await own.cardBuilt({ ...GOOD_CHANGE, 'src/long.js': lines(10) }, ANYWHERE);
    commit(worktree, { 'src/new.js': lines(6) });

    const { unmet } = await own.builder.move(id, 'review');
    expect(unmet).toMatchObject([failedBy('fitness', 'file_budgets')]);
    expect(unmet[0].output).toMatch(/long.js has 10 lines, over its limit of 9[^]*new.js has 6 lines/);

    commit(worktree, { 'src/long.js': lines(8), 'src/new.js': lines(5) });
    expect(await own.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
  });

  test('a number may be no worse than on the base', async () => {
    const todos = { name: 'todos', command: 'cat src/* | grep -c TODO', hard_gate: true };
    const fitness = fitnessFile({ ...todos, budget: { capture: '(\\d+)', at_most: 'base' } });
    const own = await TestBoard.create(sluice, {
      files: { ...SHOP, 'src/a.js': '// TODO\n', 'fitness/tests.md': fitness },
    });
    const { id, worktree } = await own.cardBuilt({ ...GOOD_CHANGE, 'src/b.js': '// TODO\n' }, ANYWHERE);
    expect((await own.builder.move(id, 'review')).unmet).toMatchObject([failedBy('fitness', 'Missed budgets: todos')]);

    commit(worktree, { 'src/a.js': '' });
    expect(await own.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
  });
});

test('a card, a fitness file and a config read the same however they were saved', async () => {
  const saved = (text) => `\uFEFF\r\n${text.replaceAll('\n', '\r\n')}\r\n\r\n`;
  const metric = {
    name: 'unit',
    command: 'test -e node_modules/ready &&\nnode test/all.js\n',
    gate: 'HARD',
    tier: 'Fast',
  };
  const config = 'setup: |\n  mkdir -p node_modules\n  touch node_modules/ready\n';
  const files = { ...SHOP, 'fitness/tests.md': saved(fitnessFile(metric)), '.sluice/config.yaml': saved(config) };
  const own = await TestBoard.create(sluice, { files });
  const card = saved(stringify({ title: 'Discounts', priority: 'HIGH', story: STORY, plan: PLAN }));
  const { id } = (await sluice.cli('card', 'add', own.key, '-', '--json', { input: card })).json;
  for (const lane of ['todo', 'dev']) await must(own.person.move(id, lane));
  const { worktree } = await own.builder.claim(id);
  await must(own.builder.update(id, { report: REPORT }));

  commit(worktree, BROKEN_CHANGE);
  expect((await own.builder.move(id, 'review')).unmet[0]).toMatchObject(failedBy('fitness', 'unit (hard gate)'));
  commit(worktree, GOOD_CHANGE);
  expect(await own.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
});
