import { UsageMeter } from '../../src/infra/acp/usage-meter.js';

const context = (used: number, amount?: number, currency = 'USD') => ({
  sessionUpdate: 'usage_update',
  used,
  cost: amount === undefined ? undefined : { amount, currency },
});
const begin = { sessionUpdate: 'tool_call' };
const end = { sessionUpdate: 'tool_call_update', status: 'completed' };
const counted = (totalTokens: number) => ({ sessionUpdate: 'agent_message_chunk', _meta: { usage: { totalTokens } } });

function turn(updates, usage?: object, meter = new UsageMeter()) {
  meter.beginTurn();
  for (const update of updates) meter.hear(update);
  meter.endTurn({ stopReason: 'end_turn', usage });
  return meter.total;
}

test.each([
  ['Claude, which reports a request twice', [context(90), begin, context(100), end, context(190), context(200)]],
  ['Claude, when a call ends early', [context(90), begin, end, begin, context(100), end, context(200)]],
  ['Codex, which reports after the call', [begin, end, context(100), begin, end, context(200)]],
  ['Gemini, which reports before it', [context(100), begin, end, context(200)]],
  ['Qwen, which counts in its chunks', [begin, counted(100), end, counted(200)]],
])('tokens are known during a turn of %s', (_, updates) => {
  expect(turn(updates)).toEqual({ tokens: 300, usd: null });
});

test("a turn's own total corrects the count, unless it is only the last request's", () => {
  const updates = [context(100), begin, end, context(200)];
  expect(turn(updates, { totalTokens: 450 }).tokens).toBe(450);
  expect(turn(updates, { totalTokens: 200 }).tokens).toBe(300);
  expect(turn([], { inputTokens: 10, outputTokens: 5, cachedReadTokens: 100 }).tokens).toBe(115);
});

test('tokens add up over turns, and a cost is already the sum', () => {
  const meter = new UsageMeter();
  turn([context(100, 0.25)], undefined, meter);
  expect(turn([context(200, 0.75)], undefined, meter)).toEqual({ tokens: 300, usd: 0.75 });
});

test('what is not reported, not priced or not in dollars is unknown', () => {
  expect(turn([], { totalTokens: 'many', inputTokens: -1 })).toEqual({ tokens: null, usd: null });
  expect(turn([context(100, 0)]).usd).toBeNull();
  expect(turn([context(100, 3, 'EUR')]).usd).toBeNull();
});

describe('after a resume', () => {
  function resumed(spent?: number, ...past) {
    const meter = new UsageMeter();
    for (const update of past) meter.hearOfPast(update);
    meter.continueFrom(spent);
    return meter;
  }

  test('what the session cost before is taken off', () => {
    expect(turn([context(100, 5)], undefined, resumed(4)).usd).toBe(1);
    expect(turn([context(100, 5)], undefined, resumed(undefined, context(900, 3)))).toEqual({ tokens: 100, usd: 2 });
  });

  test('a cost that has started again counts in full', () => {
    expect(turn([context(100, 1)], undefined, resumed(4)).usd).toBe(1);
  });

  test('a cost that no earlier run recorded is not lost', () => {
    expect(turn([context(100, 5)], undefined, resumed()).usd).toBe(5);
  });
});
