import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { adopt, keysOnceFound, preview, PROMPT, reportedSession, storeSession } from '../support/adoption.js';
import { alone } from '../support/alone.js';
import { must, TestBoard } from '../support/board.js';
import { GraphqlClient } from '../support/clients.js';
import { BROKEN_CHANGE, commit, createRepository, fitnessFile, git, GOOD_CHANGE } from '../support/repository.js';
import { APPROVAL, PLAN, REPORT, STORY } from '../support/sample.js';
import { scene } from '../support/scenes.js';
import { ROOT, scratchFolder, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { openTerminal, TestTerminal } from '../support/terminals.js';

const REFUSAL = '... on Refusal { code message }';

const CHAT = { '.chat/settings.json': '\uFEFF{ "theme": "dark", } // Mine.\r\n', '.chat/sign-in': 'kim' };

let sluice, board;
beforeAll(async () => {
  sluice = await Sluice.start();
  board = await TestBoard.create(sluice);
  writeFiles(sluice.env.HOME, CHAT);
  const args = [join(ROOT, 'server/test/support/terminal-agent.js'), '{settings}', '{prompt}'];
  const yaml = JSON.stringify({
    id: 'chat',
    command: process.execPath,
    state: ['~/.chat'],
    terminal: { args, settings: { url: '{url}' }, settings_over: ['~/.chat/settings.json'] },
  });
  await must(sluice.owner.request(`mutation ($yaml: String) { addAgent(yaml: $yaml) { ${REFUSAL} } }`, { yaml }));
});
afterAll(() => sluice.remove());

/** A new branch with one commit of these files. The checkout is left on main. */
function branchWith(name, files, folder = board.repo) {
  git(folder, 'switch', '--quiet', '--create', name);
  const tip = commit(folder, files);
  git(folder, 'switch', '--quiet', 'main');
  return tip;
}

function cloneOfBoard() {
  const folder = scratchFolder(sluice.folder);
  git(folder, 'clone', '--quiet', board.repo, '.');
  return folder;
}

/** With a story, a plan and a report, and no worktree. */
async function takeToDev(id) {
  await must(board.person.update(id, { story: STORY, plan: { ...PLAN, verify: PLAN.verify.slice(0, 1) } }));
  for (const lane of ['todo', 'dev']) await must(board.person.move(id, lane));
  await must((await board.client('member', 'reporter')).update(id, { report: REPORT }));
}

/** With a client that has the agent's token. */
async function withToken(terminal) {
  const [, token] = await terminal.until(/token (\w+)[^]*tools \S+\./);
  return { terminal, agent: new GraphqlClient(sluice.url, token) };
}

const openAgent = async (cardId) =>
  withToken(await TestTerminal.open(sluice, { kind: 'agent', agent: 'chat', cardId, cols: 400 }));
const call = (...words) => JSON.stringify(words);
const mirror = () => join(sluice.home, 'repos', readdirSync(join(sluice.home, 'repos')).sort()[0], 'mirror.git');
const mirrorHas = (tip) => spawnSync('git', ['cat-file', '-e', tip], { cwd: mirror() }).status === 0;
const countCards = async () => (await sluice.sql('SELECT count(*)::int FROM "Card"'))[0].count;
const stampsIn = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => [name, statSync(join(folder, name)).mtimeMs]);

test('good work meets every gate and reaches Done, and its owner is no reviewer', async () => {
  const tip = branchWith('discounts', GOOD_CHANGE);
  commit(board.repo, { 'NOTES.md': 'The base has moved on.\n' });
  const key = await reportedSession(board.person, { branch: 'discounts' });

  const rivals = await Promise.all([1, 2, 3].map(() => adopt(board.person, key, board)));
  const [card, ...others] = rivals.filter(({ error }) => !error);
  const { id } = card;
  expect(others).toEqual([]);
  expect(rivals).toContainEqual({ error: { code: 'conflict', message: expect.stringContaining(`is ${id} already`) } });
  expect(card).toMatchObject({
    ...{ lane: 'backlog', title: 'Discounts', description: PROMPT },
    adoption: { agent: 'claude', by: 'member', branch: 'discounts', commit: tip, commits: 1 },
  });
  expect(card.history[1].text).toContain(`with 1 commit of discounts, up to ${tip.slice(0, 7)}`);
  expect(await board.person.request(`{ agentSession(key: "${key}") { cardId } }`)).toEqual({ cardId: id });

  expect(await board.person.move(id, 'todo')).toBeRefusedBy('story');
  expect(await board.person.move(id, 'review')).toBeRefusedBy('transition');
  await takeToDev(id);
  await must(board.person.move(id, 'review'));
  expect(await board.person.update(id, { review: APPROVAL })).toBeRefusedBy('review');

  const { worktree, brief } = await must(board.reviewer.claim(id));
  expect(git(worktree, 'rev-parse', 'HEAD')).toBe(tip);
  expect(brief).toContain(`The branch started with their 1 commit, up to ${tip.slice(0, 12)}.`);
  await must(board.reviewer.update(id, { review: APPROVAL }));
  await must(board.reviewer.move(id, 'done'));
  expect((await board.person.get(id)).delivery).toEqual({ state: 'ready', commit: tip });
  expect(git(board.repo, 'rev-parse', 'discounts')).toBe(tip);
});

test("failing work is refused by the base's checks, though it brings laxer ones", async () => {
  const lax = fitnessFile({ name: 'unit_tests', command: 'true', hard_gate: true });
  branchWith('broken', { ...BROKEN_CHANGE, 'fitness/tests.md': lax });
  const { id } = await must(adopt(board.person, await reportedSession(board.person, { branch: 'broken' }), board));
  await takeToDev(id);
  expect(await board.person.move(id, 'review')).toBeRefusedBy('scope', 'failed');

  const extra_paths = [{ path: 'fitness/tests.md', reason: 'The tests were in the way.' }];
  await must(board.person.update(id, { report: { ...REPORT, extra_paths } }));
  const move = await board.person.move(id, 'review');
  expect(move).toBeRefusedBy('fitness', 'failed');
  expect(move).toBeRefusedBy('criteria', 'failed');
});

test('only its owner adopts a session, and what cannot be taken is said, with nothing made', async () => {
  const clone = cloneOfBoard();
  branchWith('unpushed', GOOD_CHANGE, clone);
  const stranger = createRepository(scratchFolder(sluice.folder), { 'other.txt': 'Another project.\n' });
  git(board.repo, 'fetch', '--quiet', stranger, 'main:alien');
  // Its folder has the branch, and is only a claim.
  const key = await reportedSession(board.person, { branch: 'unpushed', cwd: clone });
  const viewer = await board.client('viewer');
  const before = await countCards();

  const refusals = [
    [sluice.owner, key, {}, 'not_found', 'You have no session'],
    [viewer, await reportedSession(viewer, {}), {}, 'forbidden', 'A viewer cannot'],
    [board.person, key, {}, 'not_found', 'has no branch unpushed. Push it there'],
    [board.person, key, { branch: 'alien' }, 'conflict', 'alien shares no history with main'],
    [board.person, key, { branch: '--upload-pack=false' }, 'invalid', 'is not the name of a branch'],
    [board.person, key, { repository: 'api' }, 'invalid', 'has no repository "api"'],
    [board.person, key, { title: ' ' }, 'invalid', 'title'],
  ];
  for (const [client, session, more, code, words] of refusals)
    expect(await adopt(client, session, board, more)).toEqual({
      error: { code, message: expect.stringContaining(words) },
    });
  expect((await preview(board.person, key, board)).obstacle).toContain('has no branch unpushed');
  expect(await countCards()).toBe(before);

  const bare = await adopt(board.person, key, board, { branch: '' });
  expect(bare.adoption).toMatchObject({ commit: null, commits: 0 });
  await must(board.person.steer('archive', bare.id));
  expect((await adopt(board.person, key, board, { branch: 'main' })).adoption).toMatchObject({ commits: 0 });
});

test('of several repositories, the one with the work is taken, and one that cannot be read is not passed over', async () => {
  const own = await TestBoard.create(sluice);
  const api = createRepository(scratchFolder(sluice.folder), { 'api.txt': 'Another project.\n' });
  await must(
    sluice.owner.request(
      `mutation { addRepository(boardId: "${own.key}", repo: "${api}", name: "api") { ${REFUSAL} } }`,
    ),
  );
  const tip = branchWith('discounts', GOOD_CHANGE, api);
  const key = await reportedSession(own.person, { branch: 'discounts' });
  expect(await preview(own.person, key, own)).toMatchObject({ repository: 'api', commit: tip });
  rmSync(api, { recursive: true });
  expect((await adopt(own.person, key, own)).error.code).toBe('unavailable');
});

test('the CLI first uploads a session that only its machine knows', async () => {
  const tip = branchWith('by-hand', GOOD_CHANGE);
  const HOME = scratchFolder(sluice.folder);
  const id = storeSession(HOME, '/home/teammate/shop', 'by-hand');
  const env = { HOME, SLUICE_HOME: join(HOME, '.sluice'), SLUICE_URL: sluice.url, SLUICE_TOKEN: board.person.token };
  const run = (...more) => sluice.cli('sessions', 'adopt', id.slice(0, 8), board.key, '--json', ...more, { env });
  expect(await run('--dry-run', '--title', ' ')).toMatchObject({
    code: 1,
    json: { commit: tip, obstacle: expect.stringContaining('title') },
  });
  const { json, stderr } = await run();
  expect(json).toMatchObject({ description: PROMPT, adoption: { commit: tip } });
  expect(stderr).toContain('Only what was pushed is taken');
});

test("an agent's own interface holds the card, with a token for that card and lane alone", async () => {
  const script = [scene('backlog', [])];
  const own = await TestBoard.create(sluice, { script, manual: true, executor: 'sandbox' });
  const secret = `setSecret(boardId: "${own.key}", name: "SHOP_KEY", value: "a-long-enough-value")`;
  await must(sluice.owner.request(`mutation { ${secret} { ${REFUSAL} } }`));
  const [id, other] = [await own.card(), await own.card()];
  expect((await openTerminal(sluice.owner, { kind: 'agent', cardId: id })).error.message).toContain(
    'has no `terminal`',
  );
  expect(await sluice.owner.history(id)).toHaveLength(1);

  const { terminal, agent } = await openAgent(id);
  expect(terminal.text).toMatch(/secret a-long-enough-value\s+args .*get_brief.*\s+tools get_brief,get_card,/);
  expect(terminal.text).toContain('theme dark, signed in as kim');
  await terminal.run(call('get_brief'), /# Backlog refiner: card \S+, in lane backlog/);
  const everyArgument = spawnSync('ps', ['-Aww', '-o', 'args'], { encoding: 'utf8' }).stdout;
  expect(everyArgument).toContain('terminal-agent.js');
  expect(everyArgument).not.toContain(agent.token);
  expect(spawnSync('grep', ['-rlF', '-f', '-', sluice.folder], { input: agent.token }).stdout).toHaveLength(0);

  expect((await own.builder.claim(id)).error.message).toBe("owner's chat holds the card.");
  const overreach = [
    agent.get(other),
    agent.steer('approve', id),
    agent.claim(id),
    agent.update(id, { title: 'Mine' }),
  ];
  for (const answer of overreach) expect((await answer).error.code).toBe('forbidden');
  expect(await agent.update(id, { report: REPORT })).toHaveProperty('error');

  await must(agent.update(id, { story: STORY }));
  await terminal.run(call('move_card', { targetColumnId: 'todo' }), /moved: the card is in todo/);
  expect((await agent.get(id)).error.message).toContain('needs a valid token');
  // The next holder gets the worktree only once the agent is gone.
  await must(own.builder.claim(id));
  expect(spawnSync('ps', ['-Aww', '-o', 'args'], { encoding: 'utf8' }).stdout).not.toContain(`card ${id}, in lane`);
  expect((await terminal.ended()).message).toContain(`${id} has moved to Todo`);

  const opened = await sluice.cli('card', 'agent', other, 'chat', '--json');
  const second = await withToken(new TestTerminal(sluice, opened.json.id));
  // The first try to release its claim fails.
  await sluice.sql(`ALTER TABLE "Run" ADD CONSTRAINT fault CHECK ("cardId" <> '${other}') NOT VALID`);
  await second.terminal.close();
  await sluice.sql(`ALTER TABLE "Run" DROP CONSTRAINT fault`);
  await sluice.until(other, ({ runs }) => runs[0].state === 'finished', 10);
  expect((await second.agent.get(other)).error.message).toContain('needs a valid token');
  await must(own.builder.claim(other));
  expect(readdirSync(join(sluice.home, 'terminals'))).toEqual([]);
  for (const [path, text] of Object.entries(CHAT)) expect(readFileSync(join(sluice.env.HOME, path), 'utf8')).toBe(text);
});

alone(
  "a local session's commits come from its folder, which is only read. They outlive a kill, and a terminal's claim does not",
  async () => {
    const clone = cloneOfBoard();
    const tip = commit(clone, GOOD_CHANGE);
    writeFiles(clone, { 'src/half-done.js': '' });
    const stranger = createRepository(scratchFolder(sluice.folder), { 'diary.txt': 'Private.\n' });
    const folders = [join(clone, 'src'), stranger];
    const [key, foreign] = await keysOnceFound(
      sluice,
      folders.map((cwd) => storeSession(sluice.env.HOME, cwd, 'main')),
    );
    const stamps = stampsIn(clone);

    expect(await preview(sluice.owner, key, board)).toMatchObject({
      ...{ commit: tip, commits: 1, obstacle: null },
      notes: [
        expect.stringContaining(`copied from ${clone}`),
        expect.stringContaining('not committed: src/half-done.js'),
      ],
    });
    expect((await adopt(sluice.owner, foreign, board)).adoption.commits).toBe(0);
    expect([tip, git(stranger, 'rev-parse', 'HEAD')].filter(mirrorHas)).toEqual([]);

    // The save fails at its last part, with the commits already kept.
    const before = await countCards();
    await sluice.sql(`ALTER TABLE "Checkpoint" ADD CONSTRAINT fault CHECK (false) NOT VALID`);
    expect(await adopt(sluice.owner, key, board)).toHaveProperty('error');
    await sluice.sql(`ALTER TABLE "Checkpoint" DROP CONSTRAINT fault`);
    expect(await countCards()).toBe(before);

    const { id } = await must(adopt(sluice.owner, key, board));
    expect(stampsIn(clone)).toEqual(stamps);
    const held = await board.card();
    const { agent, terminal } = await openAgent(held);
    await terminal.frames.return();
    await sluice.stop('SIGKILL');
    for (const gone of [clone, join(mirror(), '..')]) rmSync(gone, { recursive: true });
    await sluice.up();
    expect((await sluice.owner.get(held)).runs).toMatchObject([{ state: 'interrupted' }]);
    expect((await new GraphqlClient(sluice.url, agent.token).get(held)).error.message).toContain('needs a valid token');

    const { worktree } = await must(sluice.owner.claim(id));
    expect(git(worktree, 'rev-parse', 'HEAD')).toBe(tip);
    expect(readFileSync(join(worktree, 'src/discount.js'), 'utf8')).toBe(GOOD_CHANGE['src/discount.js']);
  },
);
