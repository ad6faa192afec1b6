// Times whole `sluice fitness` processes beside a bare Node, taken in turns.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { createRepository } from '../server/test/support/repository.js';
import { ROOT, scratchFolder, writeFiles } from '../server/test/support/scratch.js';
import { median, report } from './measure.js';

const CLI = join(ROOT, 'server/dist/cli/main.js');

const BARE_COMMANDS = "for (let n = 0; n < 20; n++) child_process.spawnSync('bash', ['--norc', '-c', 'true'])";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Four dimensions that share the metrics. */
const metrics = (count, command) =>
  Object.fromEntries(
    times(4, (dimension) => {
      const metrics = times(count / 4, (index) => ({ name: `m${dimension}_${index}`, command }));
      return [`fitness/${dimension}.md`, `---\n${stringify({ dimension: `d${dimension}`, weight: 25, metrics })}---\n`];
    }),
  );

/** Every file is over its budget, so that each one must be compared with the base's. */
const longFiles = (count, name = 'value') => ({
  'fitness/file_budgets.json': JSON.stringify({ default_max_lines: 100, include_roots: ['src'], extensions: ['.ts'] }),
  ...Object.fromEntries(
    times(count, (file) => [
      `src/${file % 40}/${file}.ts`,
      times(150, (line) => `export const ${name}${line} = ${file * line};\n`).join(''),
    ]),
  ),
});

function time(cwd, args, { status = 0, prints = '' } = {}) {
  const began = performance.now();
  const result = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  if (result.status !== status || !result.stdout.includes(prints)) throw new Error(result.stdout + result.stderr);
  return performance.now() - began;
}

function row(work, { files, uncommitted = {}, command, rounds, target, ...expected }) {
  const folder = createRepository(scratchFolder(), files);
  try {
    writeFiles(folder, uncommitted);
    const pairs = times(rounds, () => [
      time(folder, [CLI, 'fitness', ...command.split(' ')], expected),
      time(folder, ['-e', '']),
    ]);
    const [sluice, node] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])).toFixed(0));
    report(work, `p50 ${sluice} ms, bare Node ${node} ms`, target);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function benchFitness() {
  for (const scale of [1, 10]) {
    const rounds = scale === 1 ? 21 : 5;
    const target = (text) => (scale === 1 ? text : '');
    row(`File budgets with ratchet, ${(1600 * scale).toLocaleString('en')} files`, {
      files: longFiles(1600 * scale),
      command: 'hook file-length',
      prints: `file_budget_checked: ${1600 * scale}\n`,
      rounds,
      target: target('300 ms'),
    });
    row('The same, with every file changed', {
      files: longFiles(1600 * scale),
      uncommitted: longFiles(1600 * scale, 'other'),
      command: 'hook file-length',
      prints: `file_budget_checked: ${1600 * scale}\n`,
      rounds: 5,
    });
    row(`${8 * scale} metrics of 0.5 s in 4 dimensions, --parallel`, {
      files: metrics(8 * scale, 'sleep 0.5'),
      command: 'run --parallel',
      prints: `${8 * scale} of ${8 * scale} checks pass`,
      rounds: scale === 1 ? 7 : 1,
      target: target('800 ms'),
    });
    row(`${20 * scale} trivial metrics`, {
      files: metrics(20 * scale, 'true'),
      command: 'run',
      prints: `${20 * scale} of ${20 * scale} checks pass`,
      rounds,
      target: target('110 ms more than Node'),
    });
  }
  const bare = times(21, () => time(ROOT, ['-e', BARE_COMMANDS]));
  report('reference: a bare Node that starts 20 trivial commands', `p50 ${median(bare).toFixed(0)} ms`);
  const failure = '<testsuite><testcase name="adds"><failure/></testcase></testsuite>';
  row('Finding a JUnit report beside 50,000 ignored files', {
    files: { ...metrics(4, `echo '${failure}' > junit.xml; false`), '.gitignore': 'out\n' },
    uncommitted: Object.fromEntries(times(50_000, (file) => [`out/${file % 1000}/${file}.o`, ''])),
    command: 'run --metric m0_0',
    status: 1,
    prints: 'Failing tests: adds.',
    rounds: 5,
  });
}
