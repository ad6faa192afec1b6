import { calling, Editor, refusing, Replies, UNCLOSED } from '../support/own-agent.js';

const KEY = 'sk-a-dummy-key';
const model = new Replies();
beforeAll(() => model.start());
afterAll(() => model.stop());

/** The ids of a request's calls and results in the order sent, read from each format's own fields. */
const PAIRS = {
  anthropic: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .flatMap(
        ({ type, id, tool_use_id }) => ({ tool_use: `call ${id}`, tool_result: `result ${tool_use_id}` })[type] ?? [],
      ),
  openai: ({ input }) =>
    input.flatMap(
      ({ type, call_id: id }) => ({ function_call: `call ${id}`, function_call_output: `result ${id}` })[type] ?? [],
    ),
  compatible: ({ messages }) =>
    messages.flatMap(({ tool_calls = [], tool_call_id: id }) =>
      id ? `result ${id}` : tool_calls.map((one) => `call ${one.id}`),
    ),
};

describe.each([
  ['anthropic', '/v1/messages', { 'x-api-key': KEY }],
  ['openai', '/v1/responses', { authorization: `Bearer ${KEY}` }],
  ['compatible', '/v1/chat/completions', { authorization: `Bearer ${KEY}` }],
])('in the %s format', (api, path, signIn) => {
  let editor;
  beforeAll(async () => {
    const flags = `--api ${api} --model m1 --context 12000 --input-price 2 --output-price 10 --key-env KEY`.split(' ');
    editor = await Editor.start([...flags, '--endpoint', model.url], { KEY });
  });
  afterAll(() => editor.stop());

  /** Each run of calls is followed by just its results, in the same order. */
  function expectWholePairs({ body }) {
    const sent = PAIRS[api](body).join('\n');
    const rounds = [...sent.matchAll(/((?:call .*\n?)+)/g)].map(([calls]) => calls.trim());
    expect(sent).toBe(rounds.map((calls) => `${calls}\n${calls.replace(/^call /gm, 'result ')}`).join('\n'));
    return rounds.length;
  }

  test('it streams an answer to a prompt with an image, and reports tokens and cost', async () => {
    await editor.open();
    const usage = { input_tokens: 1000, prompt_tokens: 1000, output_tokens: 50, completion_tokens: 50 };
    model.give({ content: 'A cart. '.repeat(60), usage });
    const answer = await editor.prompt('What is this?', { type: 'image', mimeType: 'image/png', data: 'aW1hZ2U=' });

    expect(model.requests).toMatchObject([{ url: path, headers: signIn, body: { model: 'm1', stream: true } }]);
    expect(JSON.stringify(model.requests[0].body)).toMatch(/image.*aW1hZ2U=/);
    expect([editor.said, editor.heard('agent_message_chunk').length]).toEqual(['A cart. '.repeat(60), 3]);
    expect(answer).toEqual({
      stopReason: 'end_turn',
      usage: { inputTokens: 1000, outputTokens: 50, totalTokens: 1050 },
    });
    expect(editor.heard('usage_update')).toMatchObject([{ used: 1050, size: 12000, cost: { amount: 0.0025 } }]);
  });

  test('results come back in the order asked, though a later read ends first, and a write divides them', async () => {
    await editor.open({ 'a.txt': 'old' });
    const read = ['read', { path: 'a.txt' }];
    model.give(calling(['grep', { pattern: 'old' }], read, ['write', { path: 'a.txt', content: 'new' }], read));
    await editor.prompt();

    const titleOf = ({ toolCallId }) => editor.heard('tool_call').find((one) => one.toolCallId === toolCallId).title;
    const ends = editor.heard('tool_call_update').filter(({ status }) => status === 'completed');
    expect(ends.map(titleOf).slice(2)).toEqual(['Edit a.txt', 'Read a.txt']);
    expect(model.results).toEqual(['a.txt:1:old', '1\told\n', 'Saved a.txt.', '1\tnew\n']);
    expect(expectWholePairs(model.requests[1])).toBe(1);
  });

  test('malformed, unfit and unknown calls are answered with their cause, and the next one works', async () => {
    await editor.open({ 'a.txt': 'here' });
    model.give(
      calling(['read', { path: UNCLOSED }]),
      calling(['read', { path: 7 }], ['fly', {}], ['read', { path: 'a.txt' }]),
    );

    expect((await editor.prompt()).stopReason).toBe('end_turn');
    expect(model.results).toEqual([
      expect.stringContaining('not a valid JSON object: {"path":"}'),
      expect.stringMatching(/do not fit read.*path/s),
      expect.stringContaining('There is no tool fly'),
      '1\there\n',
    ]);
    const sentBack = model.requests[1].messages.find(({ tool_calls }) => tool_calls).tool_calls[0].function.arguments;
    expect(sentBack).toBe('{}');
  });

  test('near the limit the next request is smaller, has the prompt and the summary, and every pair is whole', async () => {
    const files = Array.from({ length: 14 }, (_, n) => [`${n}.txt`, `Line of file ${n}.\n`.repeat(130)]);
    await editor.open(Object.fromEntries(files));
    let round = 0;
    const next = ({ tools, messages }) => {
      const input = Math.round(JSON.stringify([tools, messages]).length / 3.5);
      const usage = { input_tokens: input, prompt_tokens: input };
      if (!tools?.length) return { content: 'THE SUMMARY', usage };
      const reads = files.slice(2 * round, 2 * ++round).map(([name]) => ['read', { path: name }]);
      return reads.length > 0 ? { ...calling(...reads), usage } : { content: 'Read.', usage };
    };
    model.give(...Array(20).fill(next));
    await editor.prompt('Read every file.');

    const at = model.requests.findIndex(({ body }) => !body.tools);
    const [before, summarising, after] = model.requests.slice(at - 1);
    expect(JSON.stringify(summarising.body)).toContain('Line of file 0.');
    expect(after.bytes).toBeLessThan(before.bytes / 2);
    expect(JSON.stringify(after.body)).toMatch(/Read every file.*THE SUMMARY/);
    expect(JSON.stringify(after.body)).not.toContain('Line of file 0.');
    expect(expectWholePairs(after)).toBeGreaterThan(0);
    model.requests.forEach(expectWholePairs);
    expect(Math.max(...model.requests.map(({ bytes }) => bytes))).toBeLessThan(12000 * 3.5);
    expect(editor.said).toBe('Read.');
  });

  test("a provider's errors are told as what they are, without the key", async () => {
    await editor.open();
    const failureOf = (...replies) => (model.give(...replies), editor.prompt().catch((error) => error));
    const wait = { 'retry-after': '90' };

    const refused = await failureOf(refusing(401, `Wrong key ${KEY}`));
    expect([refused.code, refused.message]).toEqual([-32000, expect.stringContaining('Wrong key [key]')]);
    expect(await failureOf(refusing(429, 'Slow down.', wait))).toMatchObject({ code: 429 });
    expect((await failureOf(refusing(529, 'Overloaded.', wait))).message).toMatch(
      /529: Overloaded. Retry after 90 seconds/,
    );
    expect(await failureOf(refusing(307, '', { location: `${model.url}/elsewhere` }))).toMatchObject({ code: 307 });
    expect(model.requests).toHaveLength(1);
  });

  test('an answer that ends before its last event is a failure', async () => {
    await editor.open();
    model.give({ content: 'Half', endsAfter: 'Half' });
    await expect(editor.prompt()).rejects.toMatchObject({ code: 503 });
  });
});

describe('a strict local server', () => {
  let editor;
  beforeAll(async () => {
    editor = await Editor.start(['--api', 'compatible', '--model', 'm1', '--endpoint', model.url]);
  });
  afterAll(() => editor.stop());

  const streaming = (delta, finish_reason) => ({
    raw: (response) => response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`),
  });
  const sent = () => model.requests.at(-1).body.messages.slice(1);

  test('is sent roles that take turns, no thought alone, no blank or broken text, and its signatures', async () => {
    await editor.open({ 'a.png': 'image' });
    const extra_content = { google: { thought_signature: 'signed' } };
    const calls = ['read', 'made up.tool'].map((name) => ({ function: { name, arguments: '{"path":"a.png"}' } }));
    model.give(
      streaming({ tool_calls: [{ ...calls[0], extra_content }, calls[1]] }, 'tool_calls'),
      streaming({ reasoning_content: 'Hmm' }, 'length'),
    );
    expect((await editor.prompt()).stopReason).toBe('max_tokens');
    await editor.prompt(' ', { type: 'text', text: '\uD83D' }, { type: 'image', mimeType: 'x/y', data: '' });

    expect(sent().map(({ role }) => role)).toEqual('user assistant tool tool assistant user assistant user'.split(' '));
    expect(sent()[1].tool_calls).toMatchObject([{ extra_content }, { function: { name: 'made_up_tool' } }]);
    expect(JSON.stringify(sent())).not.toContain('Hmm');
    expect(sent()[7].content.map(({ text }) => text)).toEqual(['\uFFFD', expect.stringContaining('x/y')]);
  });

  test.each([
    [500, { error: 'this model is missing data required for image input' }],
    [400, { object: 'error', message: 'm1 is not a multimodal model' }],
    [413, 'Too large'],
  ])('that refuses an image with %d %j is asked again without it', async (status, body) => {
    await editor.open();
    model.give({ raw: (response) => response.writeHead(status).end(JSON.stringify(body)) });
    await editor.prompt('What is this?', { type: 'image', mimeType: 'image/png', data: 'aW1hZ2U=' });
    expect(model.requests.map(({ body }) => JSON.stringify(body).includes('aW1hZ2U='))).toEqual([true, false]);
  });
});
