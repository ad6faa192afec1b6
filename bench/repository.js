// Times what touches a repository, on a small one and on one of 50,000 files. Gates, landing and hand-off have sections of their own.
import { execFileSync } from 'node:child_process';
import { must, TestBoard } from '../server/test/support/board.js';
import { commit, GOOD_CHANGE, SHOP } from '../server/test/support/repository.js';
import { ANYWHERE } from '../server/test/support/sample.js';
import { writeFiles } from '../server/test/support/scratch.js';
import { checkpointsOf, reclaim, rollBack } from '../server/test/support/worktrees.js';
import { timeToShow, withBrowser } from './browser.js';
import { median, report } from './measure.js';
import { BUDGETS, checkoutOf } from './repositories.js';

const SIZES = [100, 50_000];
const ROUNDS = 3;
const REFUSAL = '... on Refusal { code message }';

const RULES = {
  ...BUDGETS,
  'fitness/review-triggers.yaml': 'review_triggers: [{ name: large, type: diff_size, max_files: 50 }]\n',
  'fitness/release-triggers.yaml': 'release_triggers: [{ name: maps, type: unexpected_file, patterns: ["*.map"] }]\n',
  'release.json': '{ "artifacts": [] }\n',
};

const COMMANDS = [
  'fitness validate',
  'fitness run',
  'fitness run --changed-only',
  'fitness hook file-length',
  'fitness hook file-length --changed-only',
  'fitness review-trigger --base HEAD',
  'fitness release-trigger --base HEAD --manifest release.json',
];

/** Of a card with one commit. Each round follows a new one, so that nothing is answered from a cache. */
const readings = (key, id) => ({
  "a card's gates": `{ checkGates(cardId: "${id}") { state } }`,
  'its changed files': `{ changes(cardId: "${id}") { files { path } } }`,
  'its patch': `{ patches(cardId: "${id}", paths: ["src/0/0.js"]) { hunks { text } } }`,
  'the monitor': `{ monitor(boardId: "${key}") { live { trouble uncommitted { count } committed { count } } } }`,
  'the list of worktrees': `{ worktrees(boardId: "${key}") { cardId } }`,
  'the file browser, a folder': `{ worktreeFolder(cardId: "${id}", path: "src/0") { entries { name } } }`,
  'the file browser, a file': `{ worktreeFile(cardId: "${id}", path: "src/total.js") { text } }`,
});

async function timeRepository(sluice, count, note) {
  async function time(work, act) {
    const began = performance.now();
    const answer = await must(act());
    note(work, performance.now() - began);
    return answer;
  }
  const ask = (work, operation) => time(work, () => sluice.owner.request(operation));
  const run = (line, cwd) =>
    time(`sluice ${line}`, async () => {
      const { code, stdout, stderr } = await sluice.cli(...line.split(' '), { cwd });
      return { error: code !== 0 && stdout + stderr };
    });

  // It starts with no rules, so that there are some to propose.
  const { 'fitness/tests.md': tests, ...shop } = SHOP;
  const manifest = JSON.stringify({ type: 'module', scripts: { test: 'node test/all.js' } });
  const repo = checkoutOf(sluice, count, { ...shop, 'package.json': manifest });
  await run('init --dry-run --no-try', repo);
  await ask('looking at it, for a new board', `{ boardDraft(repo: ${JSON.stringify(repo)}) { __typename } }`);
  const board = await time('creating the board', () => TestBoard.create(sluice, { repo }));
  const { key } = board;
  await ask('proposing checks', `mutation { proposeChecks(key: "${key}", try: false) { ${REFUSAL} } }`);

  commit(repo, { 'fitness/tests.md': tests, ...RULES });
  await ask('reading the checks', `{ checks(key: "${key}") { steps { name } } }`);
  await ask('budget hot spots, the first reading', `{ budgetHotSpots(boardId: "${key}") { __typename } }`);

  const id = await board.cardInTodo(ANYWHERE);
  await must(board.person.move(id, 'dev'));
  const { worktree } = await time('a claim that makes the worktree', () => board.builder.claim(id));
  for (let round = 0; round < ROUNDS; round++) {
    commit(worktree, { ...GOOD_CHANGE, 'src/0/0.js': `// Round ${round}\n` });
    for (const [work, operation] of Object.entries(readings(key, id))) await ask(work, operation);
    await ask(
      'the file browser, a new file',
      `mutation { createFile(cardId: "${id}", path: "${round}") { ${REFUSAL} } }`,
    );
    await time('ending a claim', () => board.person.steer('stop', id));
    await time('a claim, with the worktree', () => board.builder.claim(id));
  }
  await withBrowser(sluice, async (newPage) => {
    for (let round = 0; round < ROUNDS; round++) {
      const address = `${sluice.url}/?view=review&card=${id}`;
      note("the diff's page", (await timeToShow(await newPage(), address, ['[aria-label^="Comment on"]'])).shown);
    }
  });

  await must(board.person.steer('stop', id));
  await time('a checkpoint, and removing the worktree', () => reclaim(board.person, id));
  const { number } = (await checkpointsOf(board.person, id)).at(-1);
  await time('a claim that restores it', () => board.builder.claim(id));
  await must(board.person.steer('stop', id));
  for (let round = 0; round < ROUNDS; round++) {
    writeFiles(worktree, { 'src/1/1.js': `// Astray ${round}\n` });
    await time('a checkpoint, and rolling back to another', () => rollBack(board.person, id, number));
  }

  writeFiles(repo, { 'src/0/0.js': '// Changed\n' });
  for (let round = 0; round < ROUNDS; round++) for (const line of COMMANDS) await run(line, repo);
  await time('reference: rm -rf of a checkout', () => execFileSync('rm', ['-rf', `${repo}/src`]));
}

export async function benchRepository(sluice) {
  const rows = new Map();
  for (const [column, count] of SIZES.entries()) {
    await timeRepository(sluice, count, (work, ms) => {
      if (!rows.has(work))
        rows.set(
          work,
          SIZES.map(() => []),
        );
      rows.get(work)[column].push(ms);
    });
  }
  const line = (cells) => cells.map((cell) => cell.padStart(14)).join('');
  report('', line(SIZES.map((count) => `${count.toLocaleString('en')} files`)));
  for (const [work, columns] of rows) report(work, line(columns.map((times) => `${median(times).toFixed(0)} ms`)));
}
