import { mkdirSync } from 'node:fs';
import { sumBy, uniqBy } from 'es-toolkit';
import { must, TestBoard } from '../support/board.js';
import { git, GOOD_CHANGE } from '../support/repository.js';
import { SAMPLE } from '../support/sample.js';
import type { Sluice } from '../support/sluice.js';
import { byHand, userWhoRanThemByHand } from './by-hand.js';
import { REAL_AGENTS, sluiceWithAgents, type RealAgent } from './real-agents.js';
import { FAILURE, HAND_IN, ScriptedModel } from './scripted-model.js';
import { processesStartedBy } from './started-by.js';

const { claude, codex, gemini, opencode } = REAL_AGENTS;
const model = new ScriptedModel();
let sluice: Sluice;
const worked = new Map<RealAgent, { board: TestBoard; worktree: string }>();

beforeAll(async () => {
  sluice = sluiceWithAgents(await model.start(), { hasKeys: true });
  await sluice.up();
});

afterAll(async () => {
  await sluice?.remove();
  await model.stop();
});

const boardWith = ({ id, model: { chosen } }: RealAgent) =>
  TestBoard.create(sluice, { agent: id, executor: 'sandbox', settings: { model: chosen } });

describe.each(Object.values(REAL_AGENTS))('$id, in the sandbox', (agent) => {
  let board: TestBoard;
  let turns: ReturnType<ScriptedModel['play']>;
  let card;
  let worktree: string;

  // It takes a one-line card to Done. In Dev the server is restarted under it, and its first commit is refused.
  beforeAll(async () => {
    board = await boardWith(agent);
    let restart: Promise<void> | undefined;
    let resolve: () => void;
    const restarted = new Promise<void>((settle) => (resolve = settle));
    turns = model.play(board.key, agent, async ({ lane, results }) => {
      if (restart || lane !== 'dev' || results.length === 0) return undefined;
      // Gemini forgets a turn that is cancelled, and remembers one that is killed.
      restart = sluice.stop(agent === gemini ? 'SIGKILL' : 'SIGTERM').then(() => sluice.up());
      await restart.finally(resolve);
      return { content: 'Too late.' };
    });
    const id = await board.card();
    const before = await sluice.until(id, ({ lane, attention }) => attention || lane === 'dev');
    expect(before.attention).toBeNull();
    await restarted;
    card = await sluice.until(id, (now) => now.attention || (now.summary && now.runs.at(-1).state !== 'running'), 200);
    expect(card).toMatchObject({ lane: 'done', attention: null, summary: SAMPLE.summary });
    // A claim is answered only once the last run has left the worktree.
    ({ worktree } = await must((await board.client('agent', 'visitor')).claim(id)));
    worked.set(agent, { board, worktree });
  }, 300_000);

  test('finishes the card with no person, and leaves nothing behind', async () => {
    expect(card.runs.map(({ specialist, state }) => `${specialist} ${state}`)).toEqual([
      'backlog-refiner finished',
      'todo-orchestrator finished',
      'dev-executor interrupted',
      'dev-executor finished',
      'review-guard finished',
      'done-reporter finished',
    ]);
    expect(card.history.filter(({ type }) => type === 'asked' || type === 'reminded')).toEqual([]);

    if (process.platform === 'linux') expect(processesStartedBy(sluice)).toEqual([]);
    expect(git(worktree, 'status', '--porcelain', '--ignored')).toBe('');

    const { commit } = card.delivery;
    expect(git(worktree, 'diff', '--name-only', 'main', commit).split('\n')).toEqual(Object.keys(GOOD_CHANGE));
    const refused = git(worktree, 'rev-parse', `${commit}^`);
    expect(await sluice.owner.evidence(card.id)).toMatchObject([
      { kind: 'fitness', outcome: 'fail', commit: refused },
      { kind: 'criteria', outcome: 'fail', commit: refused },
      { kind: 'fitness', outcome: 'pass', commit },
      { kind: 'criteria', outcome: 'pass', commit },
      { kind: 'review', outcome: 'approved', commit, by: 'review-guard' },
    ]);
    expect(model.gateway.refusedHosts).toEqual([]);
  });

  // Agents run a deferred tool for a script that names it, though a real model would not have known of it.
  test("shows the board's model move_card in every request", () => {
    expect(new Set(turns.map(({ lane }) => lane)).size).toBe(5);
    for (const { lane, tools, model: asked } of turns) {
      expect(asked).toMatch(agent.model.asked);
      expect(tools).toContain(agent.sluiceTool('update_card'));
      expect(tools.includes(agent.sluiceTool('move_card'))).toBe(lane !== 'done');
    }
  });

  test('goes on with its session after the restart', async () => {
    expect(turns.filter(({ lane, results }) => lane === 'dev' && results.length === 0)).toHaveLength(1);
    const transcript = await sluice.owner.transcript(card.runs[3].id);
    expect(transcript).not.toContainEqual(expect.objectContaining({ text: expect.stringContaining('Step 1 in dev.') }));
    expect(transcript).toEqual(
      expect.arrayContaining(
        [
          { kind: 'message', text: expect.stringContaining('Step 2 in dev.') },
          { text: expect.stringContaining(HAND_IN), output: expect.stringContaining('2 files changed') },
          { kind: 'tool', status: 'failed', output: expect.stringContaining(FAILURE) },
        ].map((entry) => expect.objectContaining(entry)),
      ),
    );
  });

  test('has its usage recorded', async () => {
    const { runs } = await sluice.owner.get(card.id);
    const { usage } = runs[5];
    // Qwen repeats the last request for itself, to suggest a next prompt.
    const requests = uniqBy(
      turns.filter(({ lane }) => lane === 'done'),
      ({ results }) => results.length,
    );
    // OpenCode counts only a turn's last request.
    expect(usage.tokens).toBe(sumBy(requests.slice(agent === opencode ? -1 : 0), ({ tokens }) => tokens));
    const cost = agent === claude || agent === opencode ? expect.any(Number) : null;
    expect(usage.usd).toEqual(cost);
    expect(usage.seconds).toBeGreaterThan(0);
  });
});

test("the sessions that they made are left out as runs, and are listed and resumed as a person's", async () => {
  expect(await sluice.cli('sessions', 'list', '--json')).toMatchObject({ json: [], stderr: '' });

  const env = userWhoRanThemByHand(sluice);
  const { json: listed } = await sluice.cli('sessions', 'list', '--json', 'in lane review', { env });
  expect(worked.size).toBe(5);
  for (const [agent, { board, worktree }] of worked) {
    // Only OpenCode takes what the script says for a title.
    const opening = expect.stringMatching(`^# Review guard: card ${board.key}-1, in lane review `);
    const title = agent === opencode ? 'Percentage discounts' : opening;
    expect(listed).toContainEqual(expect.objectContaining({ agent: agent.id, cwd: byHand(worktree), title }));
  }

  const { board, worktree } = worked.get(claude)!;
  const { id } = listed.find(({ agent }) => agent === 'claude');
  const turns = model.play(board.key, claude, () => ({ content: 'As I was saying.' }));
  mkdirSync(byHand(worktree), { recursive: true });
  const resumed = await sluice.cli('sessions', 'resume', id.slice(0, 8), '--', '--print', 'Go on.', { env });
  expect(resumed).toMatchObject({ code: 0, stdout: 'As I was saying.\n' });
  expect(turns[0].results.length).toBeGreaterThan(0);
});

test.each([claude, opencode])(
  '$id is charged for a turn that is cancelled because its card moved on',
  async (agent) => {
    const board = await boardWith(agent);
    let resolve: (value: undefined) => void;
    const tooLate = new Promise<undefined>((settle) => (resolve = settle));
    model.play(board.key, agent, ({ lane, results }) =>
      lane !== 'backlog' || results.length > 1 ? tooLate : undefined,
    );
    const id = await board.card();
    await sluice.until(id, ({ lane }) => lane === 'todo');
    await must(board.person.steer('stop', id));
    await must(board.person.claim(id));
    resolve(undefined);

    expect((await sluice.owner.get(id)).runs[0].usage.usd).toBeGreaterThan(0);
  },
);

// Gemini and Qwen retry for minutes before they give up.
test.each([claude, codex, opencode])('$id is paused by a 429', async (agent) => {
  const board = await boardWith(agent);
  const error = { type: 'rate_limit_error', message: 'Rate limit reached. Please try again in 30m.' };
  model.play(board.key, agent, () => ({ status: 429, retryAfter: 0.01, error }));

  const card = await sluice.until(await board.card(), ({ attention }) => attention);

  expect(card).toMatchObject({ lane: 'backlog', attention: { reason: 'usage_limit' } });
});
