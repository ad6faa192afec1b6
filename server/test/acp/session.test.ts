import { EventEmitter, once } from 'node:events';
import { PassThrough } from 'node:stream';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { AgentSession } from '../../src/infra/acp/agent-session.js';

const OPENING = { cwd: '/w', mcp: null, isSandboxed: false, model: null, mode: null, resume: null };
const MODES = { currentModeId: 'auto', availableModes: ['auto', 'default', 'open'].map((id) => ({ id, name: id })) };
const OPTIONS = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, kind, name: kind }));

const modelOption = (currentValue: string) => ({
  ...{ id: 'llm', name: 'Model', category: 'model', type: 'select', currentValue },
  options: ['small', 'large'].map((value) => ({ value, name: value })),
});
const said = (text: string, _meta?: object) => ({
  sessionUpdate: 'agent_message_chunk',
  content: { type: 'text', text },
  _meta,
});

/** A session with an agent that is only a table of answers. An answer that is an Error is sent as one. */
function connect(answers, definition = {}, mayUse = async () => true) {
  const child = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  const send = (message: object) => child.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const agent = {
    asked: [],
    tell: (update: object) => send({ method: 'session/update', params: { sessionId: 's', update } }),
    ask(id: number) {
      const params = { sessionId: 's', toolCall: { toolCallId: `${id}` }, options: OPTIONS };
      send({ id, method: 'session/request_permission', params });
    },
    replies: new PassThrough({ objectMode: true }),
  };
  const table = { initialize: {}, 'session/new': { sessionId: 'new' }, ...answers };
  createInterface({ input: child.stdin }).on('line', async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) return agent.replies.write(result);
    if (method !== 'initialize') agent.asked.push([method, params.modeId ?? params.value].filter(Boolean).join(' '));
    const answer = (typeof table[method] === 'function' ? await table[method](agent) : table[method]) ?? {};
    const reply = answer instanceof Error ? { error: { code: -32603, message: answer.message } } : { result: answer };
    if (id !== undefined) send({ id, ...reply });
  });

  const heard = { entries: [], progress: 0, used: [], usage: null };
  const process = { child, gone: new Promise(() => undefined), end: async () => ({ started: true, code: 0 }) };
  const session = new AgentSession({ id: 'a', command: 'a', ...definition }, process, {
    onEntry: (entry) => heard.entries.push(entry),
    onProgress: () => heard.progress++,
    onUsage: (usage) => (heard.usage = usage),
    onUsed: (use) => heard.used.push(use),
    mayUse,
  });
  return { session, agent, heard };
}

async function afterTurn(...updates: object[]) {
  const prompt = (agent) => {
    updates.forEach(agent.tell);
    return { stopReason: 'end_turn' };
  };
  const { session, heard } = connect({ 'session/prompt': prompt }, { notices: ['^Retrying'] });
  await session.open(OPENING);
  const lastWords = await session.prompt('Go');
  return { ...heard, lastWords };
}

describe('opening', () => {
  const initialize = { agentCapabilities: { loadSession: true, sessionCapabilities: { resume: {} } } };

  test('a resumed session is given its model and mode again', async () => {
    const resumed = { modes: MODES, configOptions: [modelOption('small')] };
    const { session, agent } = connect({ initialize, 'session/resume': resumed }, { sandbox_mode: 'open' });

    const opened = await session.open({ ...OPENING, resume: 'old', model: 'large', isSandboxed: true });

    expect(opened).toEqual({ sessionId: 'old', resumed: true });
    expect(agent.asked).toEqual(['session/resume', 'session/set_config_option large', 'session/set_mode open']);
  });

  test('the history of a loaded session is not heard, even if it comes after the answer', async () => {
    const load = (agent) => {
      agent.tell(said('Long ago'));
      setImmediate(agent.tell, said('and then'));
    };
    const { session, heard } = connect({
      initialize: { agentCapabilities: { loadSession: true } },
      'session/load': load,
      'session/prompt': { stopReason: 'end_turn' },
    });

    expect(await session.open({ ...OPENING, resume: 'old' })).toMatchObject({ resumed: true });
    await session.prompt('Go');
    expect(heard).toMatchObject({ entries: [{ kind: 'prompt' }], progress: 0 });
  });

  test('a session that the agent has lost is begun anew', async () => {
    const { session } = connect({ initialize, 'session/resume': new Error('Gone'), 'session/load': new Error('Gone') });
    expect(await session.open({ ...OPENING, resume: 'old' })).toEqual({ sessionId: 'new', resumed: false });
  });

  test.each([
    [{ mode: 'careful' }, {}, 'has no mode "careful". Use one of: auto, default, open.'],
    [{ model: 'huge' }, {}, 'has no model "huge". Use one of: small, large.'],
    [{ mode: 'open' }, { 'session/set_mode': new Error('Not as root') }, 'refused the mode "open" (Not as root)'],
    [{ model: 'large' }, { 'session/set_config_option': { configOptions: [modelOption('small')] } }, 'took the model'],
    [{ model: 'large' }, { 'session/new': { sessionId: 'new' } }, 'offers no choice of model'],
  ])('%j is never silently another', async (wish, answers, words) => {
    const offered = { sessionId: 'new', modes: MODES, configOptions: [modelOption('small')] };
    const { session } = connect({ 'session/new': offered, ...answers });

    const failure = { kind: 'misconfigured', message: expect.stringContaining(words) };
    await expect(session.open({ ...OPENING, ...wish })).rejects.toMatchObject(failure);
  });
});

test('status, usage and retries are not progress, nor last words', async () => {
  const heard = await afterTurn(
    { sessionUpdate: 'session_info_update', title: 'Busy' },
    { sessionUpdate: 'usage_update', used: 10, size: 100 },
    said(''),
    said('A server is down', { claudeCode: { kind: 'mcpServerStatus' } }),
    said('Retrying in 5s'),
  );

  expect(heard).toMatchObject({ progress: 0, lastWords: '' });
  expect(heard.entries.map(({ kind }) => kind)).toEqual(['prompt', 'notice', 'notice']);
});

test('a call is used once however often it ends, and its output may come in pieces', async () => {
  const update = (more: object) => ({ sessionUpdate: 'tool_call_update', toolCallId: 'c', ...more });
  const call = [
    update({ sessionUpdate: 'tool_call', title: 'make', kind: 'execute' }),
    ...['one ', 'two'].map((data) => update({ _meta: { terminal_output_delta: { data } } })),
    update({ status: 'completed' }),
    update({ status: 'completed' }),
  ];

  const { used, entries } = await afterTurn(...call, ...call);

  expect(used).toMatchObject([{ command: 'make' }, { command: 'make' }]);
  expect(entries.at(-1)).toMatchObject({ text: 'make', status: 'completed', output: 'one two' });
});

test('an error that comes as the last words of a turn is thrown', async () => {
  await expect(afterTurn(said('Usage limit reached.'))).rejects.toMatchObject({ kind: 'usage_limit' });
});

test('a request that is open at a cancel is answered as cancelled, whatever is decided', async () => {
  const { session, agent } = connect({}, {}, () => session.cancel().then(() => true));
  await session.open(OPENING);

  agent.ask(1);

  expect(await once(agent.replies, 'data')).toEqual([{ outcome: { outcome: 'cancelled' } }]);
});

test('a session is not closed before the agent has told what its cancelled turn cost', async () => {
  const cancelled = new EventEmitter();
  const prompt = async (agent) => {
    await once(cancelled, 'cancel');
    await nextTurn();
    agent.tell({ sessionUpdate: 'usage_update', used: 10, size: 100, cost: { amount: 2, currency: 'USD' } });
    return { stopReason: 'cancelled' };
  };
  const { session, heard } = connect({ 'session/prompt': prompt, 'session/cancel': () => cancelled.emit('cancel') });
  await session.open(OPENING);
  const turn = session.prompt('Go');

  await session.close();

  expect(heard.usage).toEqual({ tokens: 10, usd: 2 });
  await turn;
});

test('an error in answer to a cancel is no crash', async () => {
  const { session } = connect({ 'session/prompt': () => session.cancel().then(() => new Error('Request aborted')) });
  await session.open(OPENING);

  expect(await session.prompt('Go')).toBe('');
});

test('an agent that asks without end is cut off', async () => {
  const never = () => new Promise(() => undefined);
  const flood = (agent) => {
    for (let id = 0; id < 600; id++) agent.ask(id);
    return never();
  };
  const { session } = connect({ 'session/prompt': flood }, {}, never);
  await session.open(OPENING);

  await expect(session.prompt('Go')).rejects.toThrow('more requests than could be answered');
});
