import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { wakeRequest, reportSilentCi } from '../../src/protocol/commands/wake.command.js';
import { GATES } from '../../src/protocol/gates/gates.js';
import { matcher, unmatchedBy } from '../../src/protocol/globs.js';
import { jobsOwedTo } from '../../src/protocol/jobs.js';
import { Mask, secretsIn } from '../../src/protocol/secrets.js';
import { readWorkflow } from '../../src/protocol/workflows/read.js';
import { SPECIALISTS, workflowOf } from '../support/catalog.js';
import { DEFAULT_WORKFLOW, PLAN, REPORT, STORY } from '../support/sample.js';
import { actor, World } from './world.js';

const SETTINGS = { seed: 20270102, numRuns: 300 };
const person = actor('person', 'member');

describe('globs', () => {
  test.each([
    ['src/**', 'src/.hidden/a.js', true],
    ['./src/', 'src/a/b.js', true],
    ['src', 'src2/a.js', false],
    ['src/*', 'src/a/b.js', false],
    ['*.md', 'docs/a.md', false],
    ['{src,test}/*.js', 'test/a.js', true],
    ['app/(shop)/[id]/*.tsx', 'app/(shop)/[id]/page.tsx', true],
    ['!src/**', 'secret.txt', false],
    ['SRC/**', 'src/a.js', false],
  ])('%s against %s is %s', (glob, path, matches) => expect(matcher([glob])(path)).toBe(matches));

  test('a path always matches itself and **', () => {
    const name = fc.stringMatching(/^[\w()[\]{}+@!$é][\w ()[\]{}+@!$.é-]{0,8}\w$/);
    const path = fc.array(name, { minLength: 1, maxLength: 4 }).map((names) => names.join('/'));
    fc.assert(
      fc.property(path, (one) => expect([matcher([one])(one), matcher(['**'])(one)]).toEqual([true, true])),
      SETTINGS,
    );
  });

  test('one that would take years is given up', () => {
    expect(unmatchedBy([`${'*a'.repeat(30)}b`], [{ path: 'a'.repeat(200) }])).toBeUndefined();
  });
});

describe('secrets', () => {
  test('are values and key lines, and not names, comments or short settings', () => {
    const file = [
      '# A long comment',
      'PORT=5432',
      'EMPTY_SETTING=',
      'export A="two words" # why',
      'B=unquoted-value # why',
    ];
    const key = ['MIIEvQIBADANBgkqhkiG9w0BAQEFAASC', 'BKcwggSjAgEAAoIBAQC7VJTUt9Us8c=='];
    expect(secretsIn([...file, ...key].join('\n'))).toEqual(['two words', 'unquoted-value', ...key]);
  });

  test('never survive masking, however the file was saved', () => {
    const value = fc.stringMatching(/^\w[\w$^*+?.()|[\]\\/=:@-]{7,30}$/);
    const saved = fc.tuple(fc.constantFrom('', '\uFEFF'), fc.constantFrom('', '"', "'"), fc.constantFrom('\n', '\r\n'));
    const hidden = fc.property(value, saved, fc.string(), (secret, [mark, quote, end], noise) => {
      const mask = new Mask(secretsIn(`${mark}KEY=${quote}${secret}${quote}${end}${end}`));
      const { output, failedTests } = mask.fields({ output: noise + secret + noise, failedTests: [secret] });
      expect([output, ...failedTests].join('\n')).not.toContain(secret);
    });
    fc.assert(hidden, SETTINGS);
  });
});

test.each(['approval', 'ci'])('%s is not met when its own facts were not gathered', (gate) => {
  const world = new World();
  const facts = world.facts({ work: true });
  expect(GATES[gate].judge({ card: world.card, facts })).toMatchObject({ state: 'missing', waitsFor: 'person' });
});

test('a workflow cannot ask for an approval before there is a commit', () => {
  const early = DEFAULT_WORKFLOW.replace('name: Dev', 'name: Dev\n    needs_approval: true');
  expect(readWorkflow(early, 'early.yaml', SPECIALISTS).message).toContain('an approval is of a commit');
});

const WITH_CI = workflowOf(DEFAULT_WORKFLOW.replace('[fitness, criteria]', '[fitness, criteria, ci]'));

function askingForReview(settings) {
  const world = new World({ ...settings, fields: { story: STORY, plan: PLAN } });
  for (const to of ['todo', 'dev']) world.submit(person, moveCard({ to }));
  world.commit('green');
  world.edit(person, { report: REPORT });
  world.submit(person, moveCard({ to: 'review' }));
  return world;
}

test('rewording the plan earns no new attempts, and hides no failure', () => {
  const world = askingForReview();
  world.endCheck(world.beginCheck(), 'pass', 'fail');
  world.submit(person, moveCard({ to: 'todo', reason: 'A way round.' }));
  world.edit(person, {
    plan: { ...PLAN, risks: ['Another.'], verify: PLAN.verify.map((one) => ({ command: '', ...one })) },
  });
  for (const to of ['dev', 'review']) world.submit(person, moveCard({ to }));
  world.endCheck(world.beginCheck());

  const { unmet } = world.submit(person, moveCard({ to: 'done' }));
  expect(unmet.at(-1)).toMatchObject({ gate: 'approval', message: expect.stringContaining('flaky') });
});

test('checks begin again when the rules change under them, but not for ever', () => {
  const world = askingForReview();
  let rounds = 0;
  while (world.card.request) {
    const check = world.beginCheck();
    world.git = { ...world.git, policy: `p${++rounds}` };
    world.endCheck(check, 'pass');
  }
  expect({ rounds, lane: world.card.lane }).toEqual({ rounds: 4, lane: 'dev' });
});

test('a card that CI keeps failing stops at a cap', () => {
  const world = askingForReview({ workflow: WITH_CI, manual: false });
  for (let round = 0; round < 10 && !world.card.attention; round++) {
    world.ci = { state: 'awaited', awaited: [] };
    world.commit(`try ${round}`);
    world.submit(SYSTEM, moveCard({ to: 'review' }));
    world.endCheck(world.beginCheck(), 'pass');
    world.ci = { state: 'failed', summary: '', output: '' };
    world.endCheck(world.beginCheck());
  }
  expect(world.card).toMatchObject({ run: null, runCount: 4, attention: { reason: 'cap' } });
});

test('a move that CI leaves waiting asks for a person after an hour, and still goes on when CI reports', () => {
  const world = askingForReview({ workflow: WITH_CI });
  world.endCheck(world.beginCheck(), 'pass');
  world.submit(SYSTEM, reportSilentCi);
  expect([world.card.attention, jobsOwedTo(world.card)]).toEqual([null, []]);

  world.now += 60 * 60_000;
  world.submit(SYSTEM, reportSilentCi);
  expect(world.card.attention.reason).toBe('ci');

  world.ci = { state: 'passed', summary: '', flaky: false };
  world.submit(SYSTEM, wakeRequest('c1'));
  expect(jobsOwedTo(world.card)).toMatchObject([{ kind: 'check' }]);
  world.endCheck(world.beginCheck());
  expect(world.card).toMatchObject({ lane: 'review', attention: null });
});
