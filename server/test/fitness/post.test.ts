import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { readReport } from '../../src/fitness/posted-report.js';
import { createRepository, git } from '../support/repository.js';
import { writeFiles } from '../support/scratch.js';
import { fitness, newProject, withMetrics } from './project.js';

const servers = [];
afterAll(() => servers.forEach((server) => server.close()));

const ACCEPT = [200, '{ "cards": ["SHOP-1"] }'];

/** A repository, and a server that gives these answers in turn. For `null` it hangs up. */
async function setUp(metric, ...answers) {
  const posts = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const answer = answers[posts.push({ url, authorization: headers.authorization, ...(await json(request)) }) - 1];
    if (answer) response.writeHead(answer[0]).end(answer[1]);
    else response.destroy();
  });
  servers.push(server.listen(0, '127.0.0.1'));
  await once(server, 'listening');

  const project = createRepository(newProject(), { ...withMetrics(metric), 'a.txt': '' });
  const env = { SLUICE_URL: `http://127.0.0.1:${server.address().port}/`, SLUICE_TOKEN: 'ci', SLUICE_BOARD: 'SHOP' };
  const post = (flags = '', more = {}) => fitness(project, `run --post --json ${flags}`.trim(), { ...env, ...more });
  return { project, posts, post, head: git(project, 'rev-parse', 'HEAD') };
}

describe('run --post', () => {
  test('sends the report for HEAD, with a token that the commands never get', async () => {
    const { posts, post, head } = await setUp({ command: 'test -z "$SLUICE_TOKEN"' }, ACCEPT);

    const { code, json } = await post(`--board WEB --commit ${head.slice(0, 10).toUpperCase()}`);

    expect([code, json.posted]).toEqual([0, { commit: head, cards: ['SHOP-1'] }]);
    expect(posts).toMatchObject([{ url: '/api/boards/WEB/fitness', authorization: 'Bearer ci', commit: head }]);
    expect(readReport(posts[0].report)).toEqual(posts[0].report);
  });

  test('sends a failing report too, and tries again after an outage', async () => {
    const { posts, post } = await setUp({ command: 'false', gate: 'hard' }, null, [502, '<html>'], ACCEPT);

    expect(await post()).toMatchObject({ code: 2, json: { posted: { cards: ['SHOP-1'] } } });
    expect(posts).toHaveLength(3);
  });

  test.each([
    [[403, '{ "errors": [{ "message": "Only a ci token may post." }] }'], 'HTTP 403, Only a ci token may post.'],
    [[200, '<html>Sign in</html>'], 'HTTP 200, <html>Sign in'],
  ])('fails a passing run on %j, and does not try again', async (answer, why) => {
    const { posts, post } = await setUp({ command: 'true' }, answer);

    expect(await post()).toMatchObject({ code: 1, json: { error: { message: expect.stringContaining(why) } } });
    expect(posts).toHaveLength(1);
  });

  test.each([
    ['a dry run is not evidence', { flags: '--dry-run' }],
    ['not "0123456789"', { flags: '--commit 0123456789' }],
    ['not ""', { flags: '--commit=' }],
    ['set SLUICE_TOKEN, and SLUICE_BOARD or --board', { env: { SLUICE_TOKEN: '', SLUICE_BOARD: '' } }],
    ['these files differ from HEAD: a.txt', { edits: { 'a.txt': 'edited' } }],
    ['would compare HEAD with itself', { metric: { budget: { capture: '(.)', at_most: 'base' } } }],
  ])('is refused before anything runs: %s', async (why, { flags, env, edits = {}, metric }) => {
    const { project, posts, post } = await setUp({ command: 'touch ran', ...metric });
    writeFiles(project, edits);

    expect(await post(flags, env)).toMatchObject({ code: 1, stderr: expect.stringContaining(why) });
    expect([posts, existsSync(join(project, 'ran'))]).toEqual([[], false]);
  });
});

describe('a posted report', () => {
  const entrix = (result, more) => ({
    ...{ final_score: 100, hard_gate_blocked: false, score_blocked: false, ...more },
    dimensions: [
      {
        ...{ name: 'tests', weight: 100, score: 100, passed: 1, total: 1, hard_gate_failures: [] },
        results: [
          { name: 'unit', passed: true, state: 'pass', tier: 'fast', hard_gate: true, duration_ms: 1.5, ...result },
        ],
      },
    ],
  });

  test("may be Entrix's, with keys that are not known", () => {
    expect(readReport(entrix({ output: '\u001B[32mok\0', more: 1 }, { more: 1 }))).toEqual({
      ...entrix({ output: 'ok' }),
      min_score: 80,
    });
  });

  test.each([[{ state: 'unknown', passed: false }], [{ state: 'skipped' }], [{ state: 'fail' }], [{ passed: false }]])(
    'is blocked by a hard gate with %j, whatever it says of itself',
    (result) => expect(readReport(entrix(result)).hard_gate_blocked).toBe(true),
  );

  test.each([
    [entrix({ output: '[DRY-RUN] Would run: npm test' }), 'dry run'],
    [entrix({ state: 'green' }), 'dimensions[0].results[0].state must be one of'],
    [entrix({}, { finished_at: 'soon' }), 'finished_at must be a time'],
    [null, 'must be a mapping'],
  ])('is refused: %#', (report, why) => expect(readReport(report).message).toContain(why));
});
