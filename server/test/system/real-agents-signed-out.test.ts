import { TestBoard } from '../support/board.js';
import type { Sluice } from '../support/sluice.js';
import { REAL_AGENTS, sluiceWithAgents } from './real-agents.js';
import { ScriptedModel } from './scripted-model.js';

const { claude, codex, gemini, qwen } = REAL_AGENTS;
const model = new ScriptedModel();
let sluice: Sluice;

beforeAll(async () => {
  sluice = sluiceWithAgents(await model.start(), { hasKeys: false });
  await sluice.up();
});

afterAll(async () => {
  await sluice?.remove();
  await model.stop();
});

// OpenCode sends its request with no key, and leaves the rest to the provider.
test.each([claude, codex, gemini, qwen])('with no key for $id, the card waits and says what to set', async (agent) => {
  const board = await TestBoard.create(sluice, { agent: agent.id, executor: 'sandbox' });
  const turns = model.play(board.key, agent);

  const card = await sluice.until(await board.card(), ({ attention }) => attention);

  expect(card).toMatchObject({ lane: 'backlog', runs: [{ state: 'not_signed_in' }] });
  expect(card.attention.message).toContain(`start the server with ${agent.key}`);
  expect(turns).toEqual([]);
});

test('the doctor starts each in the sandbox, and tells who is not signed in', async () => {
  const { code, json } = await sluice.cli('doctor', '--json');

  expect(Object.fromEntries(json.findings.map(({ check, state }) => [check, state]))).toEqual({
    ...{ git: 'ok', postgres: 'ok', sandbox: 'ok', chromium: 'ok' },
    'sluice start': 'unused',
    ...{ 'claude start': 'ok', 'claude sign-in': 'failed' },
    ...{ 'codex start': 'ok', 'codex sign-in': 'failed' },
    ...{ 'gemini start': 'ok', 'gemini sign-in': 'failed' },
    ...{ 'opencode start': 'ok', 'opencode sign-in': 'unknown' },
    ...{ 'qwen start': 'ok', 'qwen sign-in': 'failed' },
  });
  expect(code).toBe(1);
  expect(model.gateway.refusedHosts).toEqual([]);
});
