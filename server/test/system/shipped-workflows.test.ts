import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { must, TestBoard } from '../support/board.js';
import { deliver, deliveryOnce, hasLanded } from '../support/delivery.js';
import { connectForge } from '../support/forges/gitea.js';
import { startGitHub } from '../support/forges/github.js';
import { BROKEN_CHANGE, commit, createRepository, git, GOOD_CHANGE, SHOP } from '../support/repository.js';
import { APPROVAL, PLAN, STORY } from '../support/sample.js';
import { build, DILIGENT, move, READY, scene, update } from '../support/scenes.js';
import { scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice, forge;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => Promise.all([sluice.remove(), forge?.stop()]));

const boardOf = (workflow, options) => TestBoard.create(sluice, { workflow, ...options });
const once = (id, condition) => sluice.until(id, condition, 60);
const isIn = (lane) => (card) => card.lane === lane;
const asks = (reason) => (card) => card.attention?.reason === reason;
const historyOf = async (id) => (await sluice.owner.history(id)).map(({ text }) => text).join('\n');
const save = (files) => [
  ...Object.entries(files).map(([write, text]) => ({ write, text })),
  { run: 'git add --all && git commit --message "Go on"' },
];
const send = (client, name, cardId, more = '') =>
  client.request(
    `mutation ($cardId: String!) { ${name}(cardId: $cardId ${more}) { ... on Refusal { code message } } }`,
    {
      cardId,
    },
  );

const REPORT = { summary: 'Added it.', criteria: [] };
const NOT_MUCH = { write: 'NOTES.md', text: 'More.\n' };

test('Default: a failing test keeps a card in Dev until it is mended', async () => {
  const dev = scene('dev', [...build(BROKEN_CHANGE), move('review'), ...build(), move('review')]);
  const board = await boardOf('default', { script: [dev, ...DILIGENT] });
  const id = await board.card();

  await once(id, isIn('done'));
  expect(await historyOf(id)).toMatch(/The move to review was refused\. fitness:/);
});

test('Kanban: a title is enough, a message returns the card to work, and only a person lets it into Done', async () => {
  const first = [...save(BROKEN_CHANGE), update({ report: REPORT }), move('review'), ...save(GOOD_CHANGE)];
  const work = [
    { if: 'test -f src/discount.js', steps: save({ 'NOTES.md': 'In cents.\n' }) },
    { if: 'test ! -f src/discount.js', steps: first },
    update({ report: REPORT }),
  ];
  const board = await boardOf('kanban', { script: [scene('in-progress', work), ...DILIGENT] });
  const id = await board.card({ title: 'Add discounts' });
  const before = await once(id, asks('approval'));
  expect(before.lane).toBe('review');
  expect(await historyOf(id)).toMatch(/The move to review was refused\. fitness:/);
  expect(await board.person.move(id, 'done')).toBeRefusedBy('approval');

  await must(send(board.person, 'messageCard', id, 'text: "Name the unit."'));
  await once(id, (card) => asks('approval')(card) && card.attention.message !== before.attention.message);
  expect(await historyOf(id)).toContain('from review to in-progress. Reason: Name the unit.');
  await must(board.person.steer('approve', id));
  expect((await once(id, isIn('done'))).delivery.state).toBe('ready');
});

test("Plan & Build: nothing is built until a person approves the plan, whose edit is what's checked", async () => {
  const verify = [{ criterion: '10% off 2000 gives 1800', command: 'node test/discount.test.js' }];
  const board = await boardOf('plan-and-build', {
    script: [
      scene('plan', [update({ plan: { ...PLAN, paths: ['**'], verify } }), move('implementation')]),
      scene('implementation', [
        NOT_MUCH,
        ...build(),
        move('done'),
        { run: 'git rm NOTES.md' },
        ...save({}),
        move('done'),
      ]),
      ...DILIGENT,
    ],
  });
  const id = await board.card();
  await once(id, (card) => asks('plan_approval')(card) && card.runs.at(-1).state !== 'running');
  expect(await board.person.move(id, 'implementation')).toBeRefusedBy('plan_approval');

  await must(board.person.update(id, { plan: { ...PLAN, verify } }));
  await must(send(board.person, 'approvePlan', id));
  await once(id, isIn('done'));
  expect(await historyOf(id)).toMatch(/scope: Outside the plan: NOTES\.md[^]*Red, then green: 10% off/);
});

test('Architecture: code is refused, and a person approves the document', async () => {
  const draft = save({ 'docs/design/discounts.md': '# Discounts\n', ...GOOD_CHANGE });
  const work = [...draft, update({ report: REPORT }), move('review'), { run: 'git rm */discount.*js' }, ...save({})];
  const board = await boardOf('architecture', {
    script: [scene('planning', work), scene('approved', [update({ summary: 'Done.' })])],
  });
  const id = await board.card();

  expect((await once(id, asks('approval'))).lane).toBe('review');
  expect(await historyOf(id)).toContain('documents: Not documents: src/discount.js, test/discount.test.js.');
  await must(board.person.steer('approve', id));
  await once(id, isIn('approved'));
});

describe('Feature Dev', () => {
  const tried = ['10% off 2000', '0% off 0'].map((did) => ({ did, saw: 'The right price.', passed: true }));
  const script = [
    scene('todo', [update({ story: STORY })]),
    scene('spec', [update({ plan: PLAN })]),
    scene('work', build()),
    scene('review', [update({ review: APPROVAL })]),
    scene('qa', [
      update({ qa: { tried } }),
      move('pr'),
      { write: '.sluice-artifacts/qa.log', text: '1800\n' },
      { call: 'attach_artifact', with: { kind: 'log', path: '.sluice-artifacts/qa.log' } },
    ]),
    scene('pr', [update({ summary: 'Prices take a discount.' })]),
    scene('ci-fixup', [
      ...save({ 'src/discount.js': `// In cents.\n${GOOD_CHANGE['src/discount.js']}` }),
      move('done'),
      move('review', 'Lint wanted a comment.'),
    ]),
  ];

  test('finishes on a board with no forge and no CI, and not without the log of its QA', async () => {
    const board = await boardOf('feature-dev', { script });
    const id = await board.card();

    const card = await once(id, isIn('done'));
    expect(card.runs.map(({ specialist }) => specialist)).not.toContain('ci-fixer');
    expect(await historyOf(id)).toContain('artifacts: No log is attached.');
    expect(git(board.repo, 'branch', '--list', 'sluice/*')).toBe('');
  });

  test('ci is met in a repository with no CI, and waits once the base names a metric for CI', async () => {
    const lanes = '[{id: work, exit: [committed, published]}, {id: ci, exit: [ci]}, {id: done}]';
    const settings = { delivery: { by: 'pull_request' } };
    const board = await TestBoard.create(sluice, { workflowYaml: `id: early\nlanes: ${lanes}`, settings });
    const id = await board.card();
    commit((await must(board.builder.claim(id))).worktree, GOOD_CHANGE);
    await sluice.cli('card', 'waive', id, 'published', '--reason', 'It has no forge.');
    await must(board.builder.move(id, 'ci'));
    await must(board.person.move(id, 'done'));

    const metric = { name: 'e2e', command: 'true', execution_scope: 'ci' };
    commit(board.repo, {
      'fitness/ci.md': `---\n${JSON.stringify({ dimension: 'ci', weight: 1, metrics: [metric] })}\n---\n`,
    });
    await must(board.person.move(id, 'ci', { reason: 'Once more.' }));
    const asked = board.person.move(id, 'done');
    expect((await once(id, (card) => card.lane === 'done' || /^Waiting for CI/.test(card.activity))).lane).toBe('ci');
    await must(board.person.steer('stop', id));
    await asked;
  });

  test("pushes at a person's word, and has a fix for CI reviewed before it pushes that", async () => {
    const board = await boardOf('feature-dev', {
      script,
      files: { ...SHOP, '.github/workflows/ci.yml': 'on: push\n' },
    });
    forge = await startGitHub({ from: board.repo });
    await must(connectForge(sluice.owner, board.key, { ...forge.address, ...forge.credentials, pollSeconds: 1 }));
    const id = await board.card(READY);
    expect((await once(id, asks('publish'))).lane).toBe('pr');
    expect(await board.person.move(id, 'ci-fixup')).toBeRefusedBy('published');
    expect((await deliver(board.builder, id, 'publish')).error.code).toBe('forbidden');
    expect(await forge.headOf(`sluice/${id}`)).toBeFalsy();

    expect((await sluice.cli('card', 'publish', id, '--wait')).code).toBe(0);
    const waitsForCi = (old) => (card) =>
      card.lane === 'ci-fixup' && /^Waiting for CI/.test(card.activity) && card.pendingMove.commit !== old;
    const { commit: first } = (await once(id, waitsForCi())).pendingMove;
    expect(forge.request(1)).toMatchObject({ head: first, body: expect.stringContaining('Prices take a discount.') });
    expect((await deliver(board.person, id, 'land')).error.message).toContain('no proven commit');

    await forge.check(first, { state: 'failed', log: 'A comment is missing.' });
    const { commit: fixed } = (await once(id, waitsForCi(first))).pendingMove;
    expect(await historyOf(id)).toMatch(/ci-fixer's move to done was refused\..*review: The review is of/);
    expect(forge.request(1).head).toBe(fixed);
    expect(forge.statusesOf(first).map(({ state }) => state)).toEqual(['pending']);

    await forge.check(fixed, { state: 'passed' });
    await once(id, isIn('done'));
    await must(deliver(board.person, id));
    expect((await deliveryOnce(board.person, id, hasLanded)).pullRequest).toMatchObject({ number: 1, state: 'merged' });
  });
});

describe('PR Review', () => {
  const finding = (line) => ({ kind: 'bug', file: 'src/discount.js', line, text: 'It takes nothing off.' });
  const rejection = (line) => ({ review: { verdict: 'REJECTED', findings: [finding(line)] } });

  function withProposal(board) {
    git(board.repo, 'switch', '--create', 'discounts');
    const head = commit(board.repo, BROKEN_CHANGE);
    git(board.repo, 'update-ref', 'refs/pull/7/head', head);
    git(board.repo, 'switch', 'main');
    return head;
  }

  test('an agent reviews the pull request that a card names, at lines that exist, and nothing lands', async () => {
    const board = await boardOf('pr-review', {
      script: [scene('review', [update(rejection(40)), move('done'), update(rejection(1))])],
    });
    const head = withProposal(board);
    const id = await board.card({ title: 'Review the discounts' });
    expect((await once(id, asks('gate'))).attention.message).toContain('names nothing to review');

    await must(board.person.update(id, { description: 'See #8.' }));
    await must(board.person.steer('retry', id));
    expect((await once(id, asks('run_failed'))).attention.message).toContain('does not have pull request #8');
    await must(board.person.update(id, { description: 'See #7.' }));
    await must(board.person.steer('retry', id));

    expect(await once(id, isIn('done'))).toMatchObject({ delivery: null, ...rejection(1) });
    expect(await historyOf(id)).toContain('cites line 40 of src/discount.js, which has 1');
    expect((await board.person.evidence(id)).at(-1).commit).toBe(head);
    expect((await deliver(board.person, id)).error.message).toContain('no lane where code is written');
  });

  test("the brief's command shows a named branch's change, and a new claim reads what was pushed since", async () => {
    const board = await boardOf('pr-review');
    withProposal(board);
    const id = await board.card({ description: 'Branch: `discounts`.' });
    const read = async () => {
      const { worktree, brief } = await must(board.reviewer.claim(id));
      return git(worktree, ...brief.match(/`git (diff \S+)`/)[1].split(' '));
    };
    await must(board.person.move(id, 'review'));
    expect(await read()).toContain('+export const discount = (cents) => cents;');
    await must(board.reviewer.update(id, rejection(1)));
    await must(board.reviewer.move(id, 'done'));

    git(board.repo, 'switch', 'discounts');
    commit(board.repo, GOOD_CHANGE);
    await must(board.person.move(id, 'review', { reason: 'It was mended.' }));
    expect(await read()).toContain('Math.round');
    expect(await board.reviewer.move(id, 'done')).toBeRefusedBy('findings', 'stale');
  });
});

test("a board is made from Kandev's file, whose work has gates, and what is lost is printed", async () => {
  const file = fileURLToPath(new URL('../support/kandev.yaml', import.meta.url));
  const repo = createRepository(scratchFolder(sluice.folder));
  const create = ['board', 'create', 'KD', '--repo', repo, '--executor', 'host', '--manual', '--workflow', file];
  expect(await sluice.cli(...create)).toMatchObject({ code: 1, stderr: expect.stringContaining('2 "Second opinion"') });

  const made = await sluice.cli(...create, '--pick', 'Shop floor', '--json');
  expect(made.json).toMatchObject({ key: 'KD', workflow: 'shop-floor' });
  expect(made.stderr).toContain('Shipped: auto_archive_after_hours 48.');
  const { id } = await must(sluice.owner.create('KD', { title: 'Add discounts' }));
  await must(sluice.owner.move(id, 'making'));
  expect(await sluice.owner.move(id, 'Second look')).toBeRefusedBy('committed');

  const converted = await sluice.cli('workflow', 'convert', '-', '--pick', '2', { input: readFileSync(file) });
  expect(converted.stdout).toContain('id: second-opinion');
});
