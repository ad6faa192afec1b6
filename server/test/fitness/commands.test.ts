import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createReadStream, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { runCommand } from '../../src/fitness/commands/command.js';
import { failedTestsIn } from '../../src/fitness/junit/junit-xml.js';
import { processesNaming } from '../support/processes.js';
import { fitness, newPlace, newProject, resultsIn, startFitness, withMetrics } from './project.js';

const run = (command, place = newPlace(), options = {}) =>
  runCommand(command, place, { timeoutSeconds: 60, ...options });

/** A command that never ends, with a child in another process group. Both are named by `mark`. */
const stubborn = (mark, onceStarted) =>
  `set -m; (exec -a ${mark} sleep 600) & set +m; ${onceStarted}; exec -a ${mark} sleep 600`;

describe('a command', () => {
  test('that hangs is ended, with all that it started', async () => {
    const mark = randomUUID();

    const result = await run(stubborn(mark, 'echo started'), newPlace(), { timeoutSeconds: 0.3 });

    expect(result).toMatchObject({ outcome: 'timed_out', output: expect.stringMatching(/Timed out after 0.3 s.$/) });
    expect(processesNaming(mark)).toEqual([]);
  });

  test('that ends at once leaves nothing behind', async () => {
    const mark = randomUUID();

    expect((await run(stubborn(mark, 'exit 0'))).outcome).toBe('ok');
    expect(processesNaming(mark)).toEqual([]);
  });

  test('leaves no child behind that was changing programs as it ended', async () => {
    const mark = randomUUID();
    const command = `set -m; (exec -a ${mark} bash -c 'exec -a ${mark} sleep 60') & exit 0`;

    for (let round = 0; round < 15; round++) await Promise.all([1, 2, 3, 4].map(() => run(command)));

    expect(processesNaming(mark)).toEqual([]);
  });

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ])('is ended when Sluice gets %s, and the next is not started', async (signal, exit) => {
    const mark = randomUUID();
    const project = newProject(withMetrics({ command: stubborn(mark, ': > up') }, { name: 'next', command: 'true' }));
    execFileSync('mkfifo', [join(project, 'up')]);
    const { child, ended } = startFitness(project, ['run']);
    await text(createReadStream(join(project, 'up')));

    child.kill(signal);

    expect(await ended).toMatchObject({ code: exit, stdout: expect.not.stringContaining('next') });
    expect(processesNaming(mark)).toEqual([]);
  });

  test('that prints 1 GB is ended, and fails', async () => {
    const project = newProject(withMetrics({ command: 'yes | head -c 1000000000', gate: 'hard' }));

    const { code, json } = await fitness(project, 'run --json', { NODE_OPTIONS: '--max-old-space-size=64' });

    expect(code).toBe(2);
    expect(resultsIn(json)[0].output).toMatch(/^y\n[^]{8000,8100}more than 64 MB\.$/);
  });

  test('is searched all through, though only its ends are kept', async () => {
    const lines = 'yes ✓ | head -n 2000000';
    const command = `echo first; ${lines}; echo needle; ${lines}; echo last`;

    const { json } = await fitness(
      newProject(withMetrics({ command, pattern: '(?s)first.*needle.*last' })),
      'run --json',
    );

    expect(resultsIn(json)).toMatchObject([{ state: 'pass', output: expect.not.stringContaining('needle') }]);
  });

  test('may open its streams by name, and has no input', async () => {
    expect(await run('set -e; cat; echo a > /dev/stdout; echo a > /dev/stderr')).toMatchObject({
      outcome: 'ok',
      output: 'a\na\n',
    });
  });

  test('cannot drive the terminal, and has its paths given from the root', async () => {
    const command = String.raw`printf "\e]0;title\a\e[2J\e[31m$PWD/src/a.js\e[0m\0\r\x9b\n"`;
    const project = newProject(withMetrics({ name: 'a\u001B[2J', command }));

    expect((await run(command)).output).toBe('src/a.js\uFFFD\n');
    expect((await fitness(project, 'run --stream')).stdout).not.toMatch(/[^\P{Cc}\n]/u);
  });
});

describe('failing tests are named', () => {
  const NODE_TESTS = `import { describe, test } from 'node:test';
    describe('cart', () => { test('adds', () => {}); test('rounds <up> & down', () => { throw new Error('no'); }); });
    test('alone', () => { console.log('<b>'); throw new Error('no'); });
    test('later', { skip: true }, () => {});`;
  const report = (name) => `<testsuite><testcase name="${name}"><failure/></testcase></testsuite>`;

  test.each(['', '--test-reporter-destination=out/junit.xml'])("from Node's runner %s", async (destination) => {
    const place = newPlace({ 'a.test.mjs': NODE_TESTS, 'out/.keep': '' });

    const { failedTests } = await run(`echo '> npm <banner>'; node --test --test-reporter=junit ${destination}`, place);

    expect(failedTests).toEqual(['cart > rounds <up> & down', 'alone']);
  });

  test('only from regular files that the command wrote inside the checkout', async () => {
    const place = newPlace({ 'stale.xml': report('stale'), 'node_modules/.keep': '' });
    const outside = newProject();
    utimesSync(join(place.root, 'stale.xml'), 1, 1);
    symlinkSync('.', join(place.root, 'cycle'));
    symlinkSync(outside, join(place.root, 'linked'));
    symlinkSync(join(outside, 'a.xml'), join(place.root, 'link.xml'));
    const write = (name, path) => `echo '${report(name)}' > ${path}`;
    const command = [
      ...[write('outside', `${outside}/a.xml`), write('dependency', 'node_modules/a.xml'), write('new', 'new.xml')],
      ...['rm -f pipe.xml; mkfifo pipe.xml', 'false'],
    ].join(';');
    const failedTests = async (junit) => (await run(command, place, { junit })).failedTests;

    expect(await failedTests([])).toEqual(['new']);
    expect(await failedTests(['node_modules/*.xml'])).toEqual(['dependency']);
    expect(await failedTests(['linked/*.xml', 'link.xml', `../${outside.split('/').at(-1)}/*`])).toEqual([]);
    expect((await run('false', place)).failedTests).toEqual([]);
  });

  test('without expanding entities, or choking on depth', () => {
    const entities = '<!DOCTYPE a [<!ENTITY big "expanded">]>';

    expect(failedTestsIn(entities + report('&big; &#233;'))).toEqual(['&big; é']);
    expect(failedTestsIn(report('first') + '<a>'.repeat(2_000_000))).toEqual(['first']);
  });

  test('up to a hundred, and at a bounded length', () => {
    const failures = '<testcase name="a"><failure/></testcase>'.repeat(100_000);

    const names = failedTestsIn(`<testsuite name="${'s'.repeat(1_000_000)}">${failures}`);

    expect(names).toEqual(Array(100).fill(`${'s'.repeat(300)}… > a`));
  });

  test('in the summary', async () => {
    const project = newProject(withMetrics({ name: 'unit', command: `echo '${report('adds')}' > a.xml; false` }));

    expect((await fitness(project, 'run')).stdout).toContain('Failing: unit. Failing tests: adds.');
  });
});
