import { on, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { range } from 'es-toolkit';
import WebSocket from 'ws';
import { Lexer } from 'yaml';
import { must, TestBoard } from '../support/board.js';
import { DOCUMENTED } from '../support/limits-page.js';
import { fitnessFile, GOOD_CHANGE, SHOP } from '../support/repository.js';
import { Reviewing } from '../support/review.js';
import { ANYWHERE, SAMPLE } from '../support/sample.js';
import { ROOT, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const MB = 2 ** 20;

let sluice, board, first;
beforeAll(async () => {
  sluice = await Sluice.start({ NODE_OPTIONS: '--max-old-space-size=256' });
  board = await TestBoard.create(sluice);
  first = await sluice.owner.get(await board.card({ story: SAMPLE.story }));
});
afterAll(() => sluice.remove());

const tried = [];
/** A test that is given the values of these rows of docs/reference/limits.md. */
function limit(...rows) {
  const check = rows.pop();
  tried.push(...rows);
  test(rows.join('; '), () => check(...rows.map((row) => DOCUMENTED.get(row))));
}

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
const REFUSAL = '... on Refusal { code message }';

/** Why it was refused, or else `accepted`. */
const verdictOf = async (answer) => (await answer).error?.message ?? 'accepted';

describe('documents', () => {
  const CREATE = `mutation ($key: String!, $yaml: String) { createCard(boardId: $key, yaml: $yaml) { ... on Card { id } ${REFUSAL} } }`;
  const add = (yaml) => verdictOf(sluice.owner.request(CREATE, { key: board.key, yaml }));
  const withNote = (note) => `title: A\nstory:\n  note: ${note}\n`;

  async function whyNotChecked(files) {
    const own = await TestBoard.create(sluice, { files: { ...SHOP, ...files } });
    return JSON.stringify(await own.builder.move((await own.cardBuilt()).id, 'review'));
  }

  limit('A YAML file', async (bytes) => {
    const ofSize = (size) => 'title: A\n#'.padEnd(size, 'x');
    expect(await add(ofSize(bytes))).toBe('accepted');
    for (const size of [bytes + 1, 3 * bytes]) expect(await add(ofSize(size))).toMatch('larger than the limit of 2 MB');
    expect(await whyNotChecked({ '.sluice/config.yaml': ofSize(10 * bytes) })).toMatch(/config.yaml.*limit of 2 MB/);
  });

  limit('A YAML file with its aliases written out', async (bytes) => {
    const copied = (size, times) => withNote(`[&a ${'x'.repeat(size)}${',*a'.repeat(times - 1)}]`);
    expect(await add(copied(bytes / 8 - 100, 8))).toBe('accepted');
    for (const yaml of [copied(bytes / 8, 8), copied(bytes - 10_000, 1000)])
      expect(await add(yaml)).toMatch('once its aliases are written out');

    const merges = range(60).map((n) => `a${n + 1}: &a${n + 1} { <<: [*a${n}, *a${n}] }`);
    const files = { 'fitness/more.md': `---\na0: &a0 { a: 1 }\n${merges.join('\n')}\n---\n` };
    expect(await whyNotChecked(files)).toMatch(/more.md.*once its aliases are written out/);
  });

  limit('YAML anchors and aliases', async (most) => {
    const marked = (count) => add(withNote(`[&a x${',*a'.repeat(count - 1)}]`));
    expect(await marked(most)).toBe('accepted');
    for (const count of [most + 1, 20 * most]) expect(await marked(count)).toMatch('more anchors and aliases');
  });

  limit('YAML tokens', async (most) => {
    const spare = most - [...new Lexer().lex(withNote('[]'))].length;
    const full = withNote(`[${'{},'.repeat(spare / 3)}]`) + '\n'.repeat(spare % 3);
    expect(await add(full)).toBe('accepted');
    for (const yaml of [`${full}\n`, withNote(`[${'a,'.repeat(MB - 100)}]`)])
      expect(await add(yaml)).toMatch('more YAML tokens');
    expect(await add(']'.repeat(most - 10))).toMatch('card.yaml:1:1: (top level) is not valid YAML');
  });

  limit("A document's depth", async (levels) => {
    expect(await add(withNote(nested(levels - 2)))).toBe('accepted');
    for (const yaml of [withNote(nested(levels - 1)), nested(MB), '- '.repeat(50_000)])
      expect(await add(yaml)).toMatch('nested deeper than the limit');
  });

  limit("A card's content, as JSON", async (bytes) => {
    const id = await board.card();
    const describe = (size) => verdictOf(sluice.owner.update(id, { description: 'x'.repeat(size) }));
    expect(await describe(bytes - 1000)).toBe('accepted');
    for (const size of [bytes, 3 * bytes]) expect(await describe(size)).toMatch('The card is larger than the limit');
    expect((await sluice.owner.get(id, 'description')).description).toHaveLength(bytes - 1000);
  });

  limit('Checking a custom section against its schema', async (ms) => {
    const sections = { word: { schema: { type: 'string', pattern: '^(a+)+$' } } };
    const workflowYaml = JSON.stringify({ id: 'w', sections, lanes: [{ id: 'a', exit: ['word'] }, { id: 'b' }] });
    const own = await TestBoard.create(sluice, { workflowYaml });
    const id = await own.card();
    await must(own.person.update(id, { word: `${'a'.repeat(100)}!` }));
    expect(JSON.stringify(await own.person.move(id, 'b'))).toMatch(`could not be checked within ${ms} ms`);
    await must(own.person.update(id, { word: 'a'.repeat(100) }));
    await must(own.person.move(id, 'b'));
  });

  limit('Matching `plan.paths` to a change', 'Matching any other glob to one path', async (_, ms) => {
    const [glob, change] = [`${'*a'.repeat(20)}b`, { ...GOOD_CHANGE, ['a'.repeat(200)]: '' }];
    const { id } = await board.cardBuilt(change, { paths: [glob] });
    expect(await board.builder.move(id, 'review')).toBeRefusedBy('scope');

    const own = await TestBoard.create(sluice, { files: { ...SHOP, '.sluice/config.yaml': `tests: ['${glob}']` } });
    const move = await own.builder.move((await own.cardBuilt(change, ANYWHERE)).id, 'review');
    expect(JSON.stringify(move)).toMatch(`more than ${ms} ms. Simplify the glob: ${glob}`);
  });
});

describe('requests', () => {
  async function post(path, body) {
    const accept = 'application/json, text/event-stream';
    const headers = { ...sluice.owner.headers, 'content-type': 'application/json', accept };
    const response = await fetch(sluice.url + path, { method: 'POST', headers, body });
    return `${response.status} ${await response.text()}`;
  }
  const ask = (query) => post('/graphql', JSON.stringify({ query }));
  const withSpare = (json) => `{"query":"{ __typename }","extensions":{"spare":${json}}}`;
  const routes = () => [
    ...['/graphql', '/mcp', '/auth/sign-in', '/auth/reset', '/api/event', '/api/sessions'],
    `/api/boards/${board.key}/fitness`,
  ];

  limit("A request's body", async (bytes) => {
    expect(await post('/graphql', withSpare('1').padEnd(bytes))).toMatch(/^200/);
    for (const route of [...routes(), `/api/boards/${board.key}/forge/webhook`]) {
      // The answer comes on the length alone, so the body is never sent.
      const headers = { ...sluice.owner.headers, 'content-type': 'application/json', 'content-length': bytes + 1 };
      const asked = request(sluice.url + route, { method: 'POST', headers });
      asked.flushHeaders();
      const [response] = await once(asked, 'response');
      expect(`${route} ${response.statusCode} ${await text(response)}`).toMatch(/ 413 .*larger than 8 MB/);
      asked.destroy();
    }
  });

  limit("A JSON body's depth", async (levels) => {
    expect(await post('/graphql', withSpare(nested(levels - 2)))).toMatch(/^200/);
    expect(await post('/graphql', withSpare(nested(levels - 1)))).toMatch(/^400.*nested deeper/);
    for (const route of routes()) expect(await post(route, nested(4 * MB))).toMatch(/^400.*nested deeper/);
  });

  limit("A JSON body's values", async (most) => {
    const zeros = (count) => `[${Array(count).fill(0)}]`;
    expect(await post('/graphql', withSpare(zeros(most - 4)))).toMatch(/^200/);
    expect(await post('/graphql', withSpare(zeros(most - 3)))).toMatch(/^400.*more JSON values/);
    for (const route of routes())
      expect(await post(route, `[${'{},'.repeat(2 * MB)}0]`)).toMatch(/^400.*more JSON values/);

    // Each is a fault, and the validator describes every one.
    const story = { acceptance_criteria: Array(most - 100).fill(0) };
    expect(await verdictOf(sluice.owner.create(board.key, { title: 'A', story }))).toMatch('must be a mapping');
  });

  limit('GraphQL tokens', async (most) => {
    const ofTokens = (count) =>
      ask(`{ cards(boardId: "${board.key}", filter: { labels: [${'"a" '.repeat(count - 19)}] }) { nextCursor } }`);
    expect(await ofTokens(most)).toMatch(/^200/);
    for (const count of [most + 1, 500 * most]) expect(await ofTokens(count)).toMatch(/^400.*2000 .*tokens/);
  });

  limit('GraphQL depth', async (fields) => {
    const ofDepth = (depth) =>
      ask(`{ __type(name: "Card") ${'{ ofType '.repeat(depth - 2)}{ name ${'}'.repeat(depth)}`);
    expect(await ofDepth(fields)).toMatch(/^200/);
    for (const depth of [fields + 1, 30 * fields]) expect(await ofDepth(depth)).toMatch(/^400.*fields deep/);
  });

  limit('GraphQL cost', async (cost) => {
    const aliases = (count) => ask(`{ ${range(count).map((n) => `a${n}: __typename`)} }`);
    expect(await aliases(cost / 500)).toMatch(/^200/);
    for (const count of [cost / 500 + 1, 600]) expect(await aliases(count)).toMatch(/^400.*The operation costs/);
  });

  limit('GraphQL requests in a body', 'MCP messages in a body', async (requests, messages) => {
    expect(await post('/graphql', `[${Array(requests + 1).fill(withSpare('1'))}]`)).toMatch(/^400.*one request/);
    const pings = (count) =>
      post('/mcp', JSON.stringify(range(count).map((id) => ({ jsonrpc: '2.0', id, method: 'ping' }))));
    expect(await pings(messages)).toMatch(/^200/);
    for (const count of [messages + 1, 100 * messages])
      expect(await pings(count)).toMatch(/^400.*Batch must not exceed/);
  });

  limit("A socket's message", "A socket's subscriptions", async (bytes, most) => {
    const { headers } = sluice.owner;
    const socket = new WebSocket(`${sluice.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', { headers });
    const heard = on(socket, 'message');
    const next = async () => JSON.parse((await heard.next()).value[0]);
    await once(socket, 'open');
    socket.send('{"type":"connection_init"}'.padEnd(bytes));
    expect(await next()).toMatchObject({ type: 'connection_ack' });

    const payload = { query: `subscription { cardChanged(boardId: "${board.key}") { card { id } } }` };
    for (const id of range(most + 1)) socket.send(JSON.stringify({ type: 'subscribe', id: `${id}`, payload }));
    const answers = [];
    while (answers.length <= most) answers.push(await next());
    expect(answers.filter(({ type }) => type !== 'next')).toMatchObject([{ id: `${most}`, type: 'error' }]);

    socket.send(' '.repeat(bytes + 1));
    expect((await once(socket, 'close'))[0]).toBe(1009);
  });
});

describe("agents' work", () => {
  limit('An artifact', "A card's artifacts", async (bytes, most) => {
    const { id, worktree } = await board.cardInDev();
    function attach(size) {
      writeFiles(worktree, { '.sluice-artifacts/a.log': Buffer.alloc(size, 'x') });
      return verdictOf(board.builder.attach(id, 'log', '.sluice-artifacts/a.log'));
    }
    expect(await attach(bytes)).toBe('accepted');
    for (const size of [bytes + 1, 5 * bytes]) expect(await attach(size)).toMatch('10 MB');
    for (const size of range(1, most)) expect(await attach(size)).toBe('accepted');
    expect(await attach(most)).toMatch(`${most} artifacts`);
  });

  limit('A file in a diff', "A file's diff", 'Files in a diff', async (bytes, lines, most) => {
    const large = {
      'a-line': 'x'.repeat(bytes),
      'a-line-past': 'x'.repeat(bytes + 1),
      'a-lines': 'x\n'.repeat(lines),
      'a-lines-past': 'x\n'.repeat(20 * lines),
      'a-picture': Buffer.alloc(5 * bytes),
    };
    const many = Object.fromEntries(range(most).map((n) => [`many/${n}`, '']));
    const review = new Reviewing(board.person, (await board.cardBuilt({ ...large, ...many }, ANYWHERE)).id);

    const { fileCount, files } = await review.changes();
    expect([fileCount, files.length, files[4].kind]).toEqual([most + 5, most, 'binary']);
    const shown = [];
    for (const path of Object.keys(large)) shown.push(...(await review.patches([path])));
    expect(shown.map(({ leftOut, length }) => leftOut ?? length)).toEqual([
      1,
      'The file is larger than 4 MB.',
      lines,
      'Its diff has more than 50,000 lines.',
      'The file is larger than 4 MB.',
    ]);
  });

  limit('A test, manifest or Rust file that a card changes', async (bytes) => {
    const tests = {
      'test/edge.spec.js': 'test.only();'.padEnd(bytes, 'a;'),
      'test/past.spec.js': ''.padEnd(bytes + 1, 'a;'),
      'test/far.spec.js': ''.padEnd(30 * bytes, 'a;'),
      Makefile: `A = ${'a '.repeat(bytes / 8)}\ntest: ${'$(A) '.repeat(2000)}\n${'b '.repeat(bytes / 8)}: ${'c '.repeat(bytes / 8)}`,
    };
    const { id } = await board.cardBuilt({ ...GOOD_CHANGE, ...tests }, ANYWHERE);
    await must(board.builder.move(id, 'review'));
    const approval = JSON.stringify((await sluice.owner.gates(id, 'done')).find(({ gate }) => gate === 'approval'));
    for (const words of [
      'edge.spec.js runs only some',
      'past.spec.js is over 512 KB',
      'far.spec.js is over',
      'Makefile changes',
    ])
      expect(approval).toMatch(words);
  });

  limit("A check's output", 'A JUnit report', async (printed, reported) => {
    const failure = '<testsuite><testcase name="NAME"><failure/></testcase></testsuite>';
    const report = (name, size) => {
      const xml = failure.replace('NAME', name);
      return `(printf '${xml}'; yes '' | head -c ${size - xml.length}) > ${name}.xml`;
    };
    const metrics = [
      { name: 'edge', command: `yes | head -c ${printed}`, pattern: 'y' },
      { name: 'endless', command: 'yes y' },
      { name: 'reports', command: `${report('named', reported)}; ${report('unread', reported + 1)}; false` },
    ];
    const own = await TestBoard.create(sluice, { files: { ...SHOP, 'fitness/tests.md': fitnessFile(...metrics) } });
    const { id } = await own.cardBuilt();
    expect(await own.builder.move(id, 'review')).toBeRefusedBy('fitness');

    const { detail } = (await sluice.owner.evidence(id)).find(({ kind }) => kind === 'fitness');
    expect(detail.dimensions[0].results).toMatchObject([
      { name: 'edge', state: 'pass' },
      { name: 'endless', state: 'fail', output: expect.stringContaining('Ended for printing more than 64 MB') },
      { name: 'reports', state: 'fail', failed_tests: ['named'] },
    ]);
  });

  limit("A metric's `pattern` or `capture`", async (seconds) => {
    const metric = { name: 'slow', command: `echo '${'a'.repeat(60)}!'`, pattern: '^(a+)+$', hard_gate: true };
    const own = await TestBoard.create(sluice, { files: { ...SHOP, 'fitness/tests.md': fitnessFile(metric) } });
    const { id } = await own.cardBuilt();
    expect(await own.builder.move(id, 'review')).toBeRefusedBy('fitness');
    expect(JSON.stringify(await sluice.owner.evidence(id))).toMatch(`the search took more than ${seconds} s`);
  });

  limit('A SARIF log', "A SARIF log's values", async (bytes, values) => {
    const [head, tail] = ['{"runs":[{"results":[', '{}]}]}'];
    // The rest of a log counts as four values, and each result as two.
    const logOf = (count) => `printf '${head}'; yes '{},' | head -n ${(count - 6) / 2} | tr -d '\\n'; printf '${tail}'`;
    const ofSize = (size) => `(printf '${head}${tail}'; yes ' ') | head -c ${size}`;
    const commands = { edge: logOf(values), past: logOf(values + 2), far: logOf(bytes / 2), full: ofSize(bytes) };
    const metrics = Object.entries({ ...commands, over: ofSize(bytes + 1) }).map(([name, command]) => ({
      name,
      command,
      evidence_type: 'sarif',
    }));
    const own = await TestBoard.create(sluice, { files: { ...SHOP, 'fitness/tests.md': fitnessFile(...metrics) } });
    const { id } = await own.cardBuilt();
    expect(await own.builder.move(id, 'review')).toBeRefusedBy('fitness');

    const { detail } = (await sluice.owner.evidence(id)).find(({ kind }) => kind === 'fitness');
    const unread = {
      state: 'unknown',
      output: expect.stringContaining(`more JSON values than the limit of ${values}`),
    };
    const [read, flooded] = [{ state: 'pass' }, { state: 'fail', output: expect.stringContaining('more than 64 MB') }];
    expect(detail.dimensions[0].results).toMatchObject([read, unread, unread, read, flooded]);
  });

  /** How the run ends of an agent that sends these notifications, and is then the scripted one. */
  async function endAfter(...params) {
    const id = `loud${++agents}`;
    const lines = params.map(({ json, bytes = 0 }) =>
      `{"jsonrpc":"2.0","method":"_noise","params":{"a":${json}}}`.padEnd(bytes),
    );
    const script = JSON.stringify([{ lane: 'backlog', turns: [[{ fail: 'All of it was read.' }]] }]);
    writeFiles(sluice.shared, { [id]: `${lines.join('\n')}\n`, 'script.yaml': script });
    const scripted = [
      process.execPath,
      join(ROOT, 'server/dist/agent/scripted/main.js'),
      join(sluice.shared, 'script.yaml'),
    ];
    const args = ['-c', 'cat "$0"; exec "$@"', join(sluice.shared, id), ...scripted];
    const operation = `mutation ($id: String!, $args: [String!]) { addAgent(id: $id, command: "sh", args: $args) { ${REFUSAL} } }`;
    await must(sluice.owner.request(operation, { id, args }));
    const own = await TestBoard.create(sluice, { agent: id, repo: board.repo });
    const card = await sluice.until(await own.card(), ({ runs }) => runs.some(({ message }) => message));
    await sluice.owner.steer('stop', card.id);
    return card.runs.find(({ message }) => message).message;
  }
  let agents = 0;

  limit(
    "An agent's ACP message",
    "An ACP message's values",
    "An ACP message's depth",
    async (bytes, values, levels) => {
      const zeros = (count) => ({ json: `[${'0,'.repeat(count - 6)}0]` });
      const deep = (depth) => ({ json: nested(depth - 2) });
      expect(await endAfter({ json: 0, bytes }, zeros(values), deep(levels))).toMatch('All of it was read');
      expect(await endAfter({ json: 0, bytes: bytes + 2 })).toMatch(`${bytes}`);
      expect(await endAfter({ json: `[${'{},'.repeat(10 * values)}0]` })).toMatch(
        `more JSON values than the limit of ${values}`,
      );
      expect(await endAfter(deep(10 * MB))).toMatch(`nested deeper than the limit of ${levels}`);
    },
  );
});

test('each limit that the page says is tried, is', () => {
  expect(tried.toSorted()).toEqual([...DOCUMENTED.keys()].sort());
});

test('after all of that, the same server is well, has lost nothing, and never grew large', async () => {
  expect(await sluice.owner.get(first.id)).toEqual(first);
  expect((await fetch(`${sluice.url}/healthz`)).status).toBe(200);
  if (process.platform !== 'linux') return;
  const [, peakKb] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${sluice.process.pid}/status`, 'utf8'));
  expect(peakKb / 1024).toBeLessThan(768);
});
