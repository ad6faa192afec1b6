import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { hearFromCi, reportSilentCi } from '../../src/protocol/commands/wake.command.js';
import { GATES } from '../../src/protocol/gates/gates.js';
import { matcher, unmatchedBy } from '../../src/protocol/globs.js';
import { jobsOwedTo } from '../../src/protocol/jobs.js';
import { Mask, secretsIn } from '../../src/protocol/secrets.js';
import { workflowOf } from '../support/catalog.js';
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
      expect(mask.fields({ results: [{ output: noise + secret + noise }] }).results[0].output).not.toContain(secret);
    });
    fc.assert(hidden, SETTINGS);
  });
});

test.each(['approval', 'ci'])('%s is not met when its own facts were not gathered', (gate) => {
  const world = new World();
  const facts = world.facts({ work: true });
  expect(GATES[gate].judge({ card: world.card, facts })).toMatchObject({ state: 'missing', waitsFor: 'person' });
});

test('a move that CI leaves waiting asks for a person after an hour, and still goes on when CI reports', () => {
  const workflow = workflowOf(DEFAULT_WORKFLOW.replace('[fitness, criteria]', '[fitness, criteria, ci]'));
  const world = new World({ workflow, fields: { story: STORY, plan: PLAN } });
  for (const to of ['todo', 'dev']) world.submit(person, moveCard({ to }));
  world.commit('green');
  world.edit(person, { report: REPORT });
  world.submit(person, moveCard({ to: 'review' }));
  world.endCheck(world.beginCheck(), 'pass');
  world.submit(SYSTEM, reportSilentCi);
  expect([world.card.attention, jobsOwedTo(world.card)]).toEqual([null, []]);

  world.now += 60 * 60_000;
  world.submit(SYSTEM, reportSilentCi);
  expect(world.card.attention.reason).toBe('ci');

  world.ci = { state: 'passed', summary: '', flaky: false };
  world.submit(SYSTEM, hearFromCi('c1'));
  expect(jobsOwedTo(world.card)).toMatchObject([{ kind: 'check' }]);
  world.endCheck(world.beginCheck());
  expect(world.card).toMatchObject({ lane: 'review', attention: null });
});
