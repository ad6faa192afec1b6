import fc from 'fast-check';
import { compacted, split } from '../../src/agent/builtin/compaction.js';
import { callsIn, partsOf, resultOf, text } from '../../src/agent/builtin/messages.js';
import { ModelFailure } from '../../src/agent/builtin/model-failure.js';
import { termsOf } from '../../src/agent/builtin/providers.js';
import { schemaOf } from '../../src/agent/builtin/tools/mcp-client.js';
import { endpointIn } from '../../src/protocol/model.js';
import { readModelChoice, takesServerModel } from '../../src/protocol/own-agent.js';

test('whatever the conversation, compaction keeps its first and latest prompts, and each call with its result', () => {
  const step = fc.oneof(fc.constant('prompt'), fc.array(fc.nat(3000), { minLength: 1, maxLength: 4 }));
  const always = fc.property(
    fc.array(step, { maxLength: 30 }),
    fc.integer({ min: 100, max: 20_000 }),
    (steps, context) => {
      const messages = ['prompt', ...steps].flatMap((sizes, n) => {
        if (sizes === 'prompt') return { role: 'user', content: [text(`Prompt ${n}`)] };
        const calls = sizes.map((_, m) => ({
          type: 'tool-call',
          toolCallId: `${n}.${m}`,
          toolName: 'read',
          input: {},
        }));
        const results = calls.map((call, m) => resultOf(call, 'x'.repeat(sizes[m])));
        return [
          { role: 'assistant', content: calls },
          { role: 'tool', content: results },
        ];
      });
      const after = compacted(split(messages, context), 'Summary');

      const idsOf = (parts) => parts.map(({ toolCallId }) => toolCallId);
      const answered = after.map((one) => (one.role === 'tool' ? idsOf(partsOf(one)) : []));
      expect([[], ...after.map((one) => idsOf(callsIn(one)))]).toEqual([...answered, []]);
      expect(after[0]).toBe(messages[0]);
      expect(after).toContain(messages.findLast(({ role }) => role === 'user'));
      expect(after).toContain(messages.at(-1));
    },
  );
  fc.assert(always, { seed: 20270104 });
});

test.each([
  [' http://localhost:11434 ', 'http://localhost:11434/v1'],
  ['HTTPS://API.example.com/v1/chat/completions/', 'https://api.example.com/v1'],
  ['https://example.com/anthropic/v1/messages', 'https://example.com/anthropic/v1'],
  ['localhost:11434', undefined],
  ['https://user:password@example.com/v1', undefined],
])('the endpoint %j is %s', (typed, endpoint) => {
  expect(endpointIn(typed)).toBe(endpoint);
});

test.each([
  [{ api: 'gemini' }, 'anthropic, openai, compatible'],
  [{ model: ' ' }, 'must not be empty'],
  [{ key: 'two words' }, 'Copy it again'],
  [{ inputPrice: 1 }, 'both prices'],
  [{ context: 100 }, 'context'],
])('a choice with %j is refused', (wrong, cause) => {
  expect(readModelChoice({ api: 'OpenAI', model: 'm1', ...wrong }).message).toContain(cause);
});

test("a well-known model has its published limit and prices, but only at its provider's endpoint", async () => {
  const usage = { inputTokens: { total: 1000, cacheRead: 500 }, outputTokens: { total: 100 } };
  const at = async (endpoint) => {
    const { context, costOf } = await termsOf({ api: 'anthropic', endpoint, model: 'claude-sonnet-4-5' });
    return [context, costOf(usage)];
  };
  expect(await at('https://api.anthropic.com/v1')).toEqual([200_000, expect.closeTo(0.00315, 6)]);
  expect(await at('https://models.example.com/v1')).toEqual([128_000, undefined]);
});

test.each([
  [
    { code: 400, message: 'the request exceeds the available context size' },
    { status: 400, isTooLong: true },
  ],
  [
    { code: 402, message: 'Add credits' },
    { status: 402, mayPass: false },
  ],
  [{ type: 'invalid_request_error', message: 'input and max_tokens exceed context limit' }, { isTooLong: true }],
  [{ type: 'overloaded_error' }, { status: 503, mayPass: true, refusesImages: false }],
])('inside a stream, %j is understood, whatever the address and the key', (error, meaning) => {
  expect(new ModelFailure(error, 'http://vision.example/v1', 'x')).toMatchObject(meaning);
});

test("an MCP tool's schema loses the choice at its top, for which providers refuse the whole request", () => {
  const [a, b] = [{ type: 'string' }, { anyOf: [{ type: 'number' }] }];
  const anyOf = [{ required: ['a'] }, { properties: { b }, required: ['b'] }];
  expect(schemaOf({ type: 'object', properties: { a }, anyOf })).toEqual({ type: 'object', properties: { a, b } });
  expect(schemaOf({ type: 'object' })).toEqual({ type: 'object', properties: {} });
});

test.each([
  [['--max-rounds', '400'], true],
  [['--endpoint', 'http://other.example'], false],
  [['--endpoint=http://other.example'], false],
])("with %j, whether it is given the server's key is %s", (words, isGiven) => {
  expect(takesServerModel({ id: 'sluice', command: 'sluice', args: ['acp', ...words] })).toBe(isGiven);
});
