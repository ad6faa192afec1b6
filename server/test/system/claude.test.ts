import { existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { git, GOOD_CHANGE } from '../support/repository.js';
import { SAMPLE } from '../support/sample.js';
import { ROOT, scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { processesStartedBy } from './started-by.js';
import { FAILURE, HAND_IN, MEND, ScriptedModel } from './scripted-model.js';

const AGENTS = 'server/test/system/agents';
const ADAPTER = '@agentclientprotocol/claude-agent-acp';
const ON_LINUX = process.platform === 'linux';

let model: ScriptedModel;
let sluice: Sluice;
/** Claude keeps files for each session in the temporary folder, and leaves them there. */
let temporary: string;

beforeAll(() => {
  const install = `With Node 24 first on PATH, run: npm ci --prefix ${AGENTS}`;
  if (Number.parseInt(process.versions.node) < 22) {
    throw new Error(`Claude's adapter needs Node 22 or newer, and this is ${process.version}. ${install}`);
  }
  const read = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
  const pinned = read(join(ROOT, AGENTS, 'package.json')).dependencies[ADAPTER];
  const installed = join(ROOT, AGENTS, 'node_modules', ADAPTER, 'package.json');
  if (!existsSync(installed) || read(installed).version !== pinned) {
    throw new Error(`${ADAPTER} ${pinned} is not installed. ${install}`);
  }
});

afterEach(async () => {
  await sluice?.remove();
  await model?.stop();
  if (temporary) rmSync(temporary, { recursive: true, force: true });
});

/** A board that uses the shipped `claude` agent, on a server whose Claude talks to the scripted model. */
async function boardWithClaude(credentials: { ANTHROPIC_API_KEY?: string }) {
  model = new ScriptedModel();
  temporary = scratchFolder();
  sluice = await Sluice.start({
    PATH: [join(ROOT, AGENTS, 'node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
    TMPDIR: temporary,
    ANTHROPIC_BASE_URL: await model.start(),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_TELEMETRY: '1',
    ...credentials,
  });
  return TestBoard.create(sluice, { agent: 'claude' });
}

/** Plays the person. Claude runs unconfined, so nothing but the expected command is ever allowed. */
async function allow(id: string, command: string) {
  const card = await sluice.until(id, ({ attention }) => attention);
  expect(card).toMatchObject({ attention: { reason: 'permission' }, question: { text: command } });
  if (ON_LINUX) expect(processesStartedBy(sluice)).toContainEqual(expect.stringContaining(join(ROOT, AGENTS)));
  expect(await sluice.cli('card', 'answer', id, 'allow')).toMatchObject({ code: 0 });
}

test('Claude takes a one-line card to Done, and mends the commit that is refused on the way', async () => {
  const board = await boardWithClaude({ ANTHROPIC_API_KEY: 'dummy' });
  const id = await board.card();

  await allow(id, HAND_IN);
  await allow(id, MEND);
  const card = await sluice.until(id, (now) => now.attention || (now.summary && now.runs.at(-1).state !== 'running'));

  expect(card).toMatchObject({ lane: 'done', attention: null, summary: SAMPLE.summary });
  expect(card.runs).toMatchObject(
    ['backlog-refiner', 'todo-orchestrator', 'dev-executor', 'review-guard', 'done-reporter'].map((specialist) => ({
      specialist,
      agent: 'claude',
      state: 'finished',
    })),
  );

  // A claim is answered only once the last run has left the worktree.
  const { worktree } = await must(board.builder.claim(id));
  if (ON_LINUX) expect(processesStartedBy(sluice)).toEqual([]);
  expect(git(worktree, 'status', '--porcelain', '--ignored')).toBe('');

  const { commit } = card.delivery;
  expect(git(worktree, 'diff', '--name-only', 'main', commit).split('\n')).toEqual(Object.keys(GOOD_CHANGE));
  for (const [path, text] of Object.entries(GOOD_CHANGE)) {
    expect(git(worktree, 'show', `${commit}:${path}`)).toBe(text.trim());
  }
  const refused = git(worktree, 'rev-parse', `${commit}^`);
  expect(await sluice.owner.evidence(id)).toMatchObject([
    { kind: 'fitness', outcome: 'fail', commit: refused },
    { kind: 'criteria', outcome: 'fail', commit: refused },
    { kind: 'fitness', outcome: 'pass', commit },
    { kind: 'criteria', outcome: 'pass', commit },
    { kind: 'review', outcome: 'approved', commit, by: 'review-guard' },
  ]);

  // Nobody was asked about Sluice's own tools or the edits, and Claude needed no reminder.
  const history = await sluice.owner.history(id);
  const linesOf = (kind: string) => history.filter(({ type }) => type === kind);
  expect(linesOf('asked').map(({ text }) => text)).toEqual([HAND_IN, MEND].map((one) => expect.stringContaining(one)));
  expect(linesOf('reminded')).toEqual([]);

  // Claude runs a deferred tool for a script that names it, though a real model would not have known of it.
  for (const { lane, tools } of model.turns) {
    expect(tools).toContain('mcp__sluice__update_card');
    expect(tools.includes('mcp__sluice__move_card')).toBe(lane !== 'done');
  }
  expect(model.turns.flatMap(({ results }) => results)).toContainEqual(expect.stringContaining(FAILURE));

  const transcript = await sluice.owner.transcript(card.runs[2].id);
  expect(transcript[0]).toMatchObject({ kind: 'prompt', text: expect.stringContaining(`card ${id}, in lane dev`) });
  expect(transcript).toEqual(
    expect.arrayContaining(
      [
        { kind: 'message', text: 'Step 1 in dev.' },
        { kind: 'tool', text: 'Write src/discount.js', status: 'completed' },
        { kind: 'tool', text: HAND_IN, status: 'completed', output: expect.stringContaining('2 files changed') },
        { kind: 'tool', text: 'sluice: move_card', status: 'failed', output: expect.stringContaining(FAILURE) },
      ].map((entry) => expect.objectContaining(entry)),
    ),
  );
}, 300_000);

test('with no API key, the card waits for a person and says why', async () => {
  const board = await boardWithClaude({});

  const card = await sluice.until(await board.card(), ({ attention }) => attention);

  expect(card).toMatchObject({ lane: 'backlog', attention: { reason: 'run_failed' } });
  expect(card.attention.message).toMatch(/Authentication required\. Sign in .*ANTHROPIC_API_KEY set\.$/);
  expect(model.turns).toEqual([]);
});
