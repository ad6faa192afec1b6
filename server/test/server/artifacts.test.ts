import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { commit, GOOD_CHANGE, SHOP } from '../support/repository.js';
import { ANYWHERE, DEFAULT_WORKFLOW } from '../support/sample.js';
import { ROOT, writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

const PNG = readFileSync(join(ROOT, 'docs/board.png'));
const WITH_UI = { files: { ...GOOD_CHANGE, 'src/price.css': 'b { color: red }\n' }, plan: ANYWHERE };
const SHOT = '.sluice-artifacts/shot.png';

let sluice, board;
beforeAll(async () => {
  sluice = await Sluice.start();
  board = await TestBoard.create(sluice, {
    via: 'mcp',
    files: { ...SHOP, '.sluice/config.yaml': 'preview: npm start' },
  });
});
afterAll(() => sluice.remove());

const download = (id, token) =>
  fetch(`${sluice.url}/api/artifacts/${id}`, { headers: token ? { authorization: `Bearer ${token}` } : {} });

test('a change to the UI needs a screenshot, which is kept as it was', async () => {
  const { id, worktree } = await board.cardReviewed(WITH_UI);
  expect((await board.reviewer.move(id, 'done')).unmet).toMatchObject([{ gate: 'artifacts', state: 'missing' }]);

  writeFiles(worktree, { [SHOT]: PNG });
  const artifact = await must(board.reviewer.attach(id, 'Screenshot', SHOT));
  writeFiles(worktree, { [SHOT]: 'Something else.' });
  expect(await board.reviewer.move(id, 'done')).toMatchObject({ outcome: 'moved' });

  const response = await download(artifact.id, board.person.token);
  expect(response.headers.get('content-type')).toBe('image/png');
  expect(Buffer.from(await response.arrayBuffer()).equals(PNG)).toBe(true);
  expect((await download(artifact.id)).status).toBe(401);
  expect((await download(artifact.id, (await TestBoard.create(sluice)).person.token)).status).toBe(403);
});

test('none is needed when no UI file changed, or nothing can preview it', async () => {
  const unpreviewed = await TestBoard.create(sluice);
  for (const [own, change] of [[board], [unpreviewed, WITH_UI]]) {
    const { id } = await own.cardReviewed(change);
    expect(await own.reviewer.move(id, 'done')).toMatchObject({ outcome: 'moved' });
  }
});

test('a lane can ask for a log, which must be of the present commit, and is served as text', async () => {
  const workflowYaml = DEFAULT_WORKFLOW.replace('name: Dev', 'name: Dev\n    artifacts: [log]');
  const own = await TestBoard.create(sluice, { workflowYaml });
  const { id, worktree } = await own.cardBuilt();
  writeFiles(worktree, { '.sluice-artifacts/run.html': '<script>alert(1)</script>' });
  const { json } = await sluice.cli('card', 'attach', id, 'log', 'run.html', '--json', {
    cwd: join(worktree, '.sluice-artifacts'),
  });
  expect((await download(json.id, own.person.token)).headers.get('content-type')).toBe('text/plain; charset=utf-8');

  commit(worktree, { 'test/more.js': '' });
  expect(await own.builder.move(id, 'review')).toBeRefusedBy('artifacts', 'stale');
  await must(own.builder.attach(id, 'log', '.sluice-artifacts/run.html'));
  expect(await own.builder.move(id, 'review')).toMatchObject({ outcome: 'moved' });
});

describe('attach_artifact refuses', () => {
  let card;
  beforeAll(async () => {
    card = await board.cardReviewed(WITH_UI);
    writeFiles(card.worktree, { [SHOT]: PNG });
  });

  test.each([
    ['an empty file', 'screenshot', '', 'is empty'],
    ['a blank log', 'log', ' \r\n', 'is blank'],
    ['text that is named like an image', 'screenshot', 'It looks fine.', 'not a whole PNG'],
    ['half an image', 'screenshot', PNG.subarray(0, 5000), 'not a whole PNG'],
    ['an image as a log', 'log', PNG, 'not UTF-8 text'],
    ['a file past the limit', 'log', 'x'.repeat(10 * 1024 * 1024 + 1), 'limit of 10 MB'],
  ])('%s', async (_, kind, content, why) => {
    writeFiles(card.worktree, { '.sluice-artifacts/other.png': content });
    const answer = await board.reviewer.attach(card.id, kind, '.sluice-artifacts/other.png');

    expect(answer).toBeRefusedBy('artifacts');
    expect(answer.error.message).toContain(why);
  });

  test('anything but an ordinary file in the worktree', async () => {
    const outside = join(board.repo, 'package.json');
    symlinkSync(outside, join(card.worktree, '.sluice-artifacts/link'));
    execFileSync('mkfifo', [join(card.worktree, '.sluice-artifacts/pipe')]);

    for (const path of [
      outside,
      '../../work.git/config',
      '.sluice-artifacts/link',
      '.sluice-artifacts/pipe',
      'src',
      'none',
    ]) {
      expect(await board.reviewer.attach(card.id, 'log', path)).toBeRefusedBy('artifacts');
    }
  });

  test('an agent that does not hold the card', async () => {
    expect(await board.builder.attach(card.id, 'screenshot', SHOT)).toBeRefusedBy('artifacts');
  });

  test('a picture of work that is not committed', async () => {
    writeFiles(card.worktree, { 'src/price.css': 'b { color: green }\n' });
    expect((await board.reviewer.attach(card.id, 'screenshot', SHOT)).error.message).toContain('src/price.css');
  });
});
