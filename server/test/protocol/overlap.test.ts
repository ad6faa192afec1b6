import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { retryCard, stopCard } from '../../src/protocol/commands/steer.command.js';
import { Reach } from '../../src/protocol/footprint.js';
import { matcher } from '../../src/protocol/globs.js';
import { jobsAfter } from '../../src/protocol/jobs.js';
import { activityOf } from '../../src/protocol/narration.js';
import { PathSet } from '../../src/protocol/path-set.js';
import { PLAN, STORY } from '../support/sample.js';
import { actor, slotFor, World } from './world.js';

const overlap = (one, other) => PathSet.ofGlobs([one]).meeting(PathSet.ofGlobs([other])).length > 0;
const covers = (glob, path) => PathSet.ofFiles([path]).meeting(PathSet.ofGlobs([glob])).length > 0;

describe('two globs', () => {
  test.each([
    ['src/a.js', './src/a.js ', true],
    ['src/a.js', 'src/b.js', false],
    ['src/', 'src/cart/total.js', true],
    ['src/cart', 'src/cart-old/a.js', false],
    ['lib/chart.js', 'lib/chart.js/index.ts', true],
    ['src/a.js', '**/*.css', false],
    ['src/*.js', 'src/cart/*.js', false],
    ['src/**/*.js', 'src/cart/**', true],
    ['src/a*', 'src/*z', true],
    ['src/a*x', 'src/b*x', false],
    ['src/?.js', 'src/ab.js', false],
    ['{src,lib}/*.{ts,tsx}', 'lib/a.tsx', true],
    ['{src,lib}/*.{ts,tsx}', 'lib/a.js', false],
    ['app/(shop)/[id]/page.tsx', 'app/\\(shop\\)/\\[id\\]/*', true],
    ['app/(shop)/page.tsx', 'app/(admin)/page.tsx', false],
    ['app/[id]/page.tsx', 'app/about/page.tsx', false],
    ['src/!(a).js', 'src/b.js', true],
    ['src/!(a).js', 'lib/b.js', false],
    ['文档/*.md', '文档/说明.md', true],
  ])('%s and %s overlap: %s', (one, other, expected) => {
    expect([overlap(one, other), overlap(other, one)]).toEqual([expected, expected]);
  });

  const NAMES = ['src', 'test', 'a', 'ab', 'a.js', 'b.js', 'a.test.ts', '.env', '(shop)', '[id]'];
  const FOLDERS = NAMES.filter((name) => !/.\./.test(name));
  const within = (folders) => folders.flatMap((folder) => NAMES.map((name) => folder + name));
  const [top, second] = [
    FOLDERS.map((one) => `${one}/`),
    FOLDERS.flatMap((one) => FOLDERS.map((two) => `${one}/${two}/`)),
  ];
  const PATHS = within(['', ...top, ...second]);

  const PLAIN = ['src', 'test', 'a', 'a.js', '*', '**', '*.js', 'a*', '?', '*.test.*', '{src,test}', '*.{js,ts}'];
  const ODD = ['[ab]', '[id]', '[^a]*', '(shop)', '(a|ab)', '!(a)', '+(a|b)', '**.js', '{a..c}', '{a/**,src}', 'a|src'];
  const globOf = (names) =>
    fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));

  test('overlap whenever picomatch finds a path that both match', () => {
    const glob = globOf([...PLAIN, ...ODD, '{[ab],src}', '{a,{b,*}}.js', '"a"', '(a)b?', '{,a}b', '.env']);
    let shared = 0;
    const property = fc.property(glob, glob, (one, other) => {
      const [matchesOne, matchesOther] = [matcher([one]), matcher([other])];
      if (!PATHS.some((path) => matchesOne(path) && matchesOther(path))) return true;
      shared++;
      return overlap(one, other) && overlap(other, one);
    });
    fc.assert(property, { seed: 7, numRuns: 3000 });
    expect(shared).toBeGreaterThan(100);
  });

  test('a usual glob covers just the files that picomatch matches', () => {
    // picomatch itself is of two minds on whether `a/**` matches a file `a`.
    const glob = globOf(PLAIN).filter((one) => !one.endsWith('/**') && !one.includes('.js/') && !one.includes('}/'));
    const property = fc.property(glob, (one) => {
      const covered = PathSet.ofFiles(PATHS).meeting(PathSet.ofGlobs([one]));
      expect(covered).toEqual(PATHS.filter(matcher([one])));
    });
    fc.assert(property, { seed: 7, numRuns: 150 });
    expect([covers('a?', 'a*'), covers('ab', 'a*')]).toEqual([true, false]);
  });

  test.each([
    ['files', (side, n) => `src/${side}${n}/index.ts`],
    ['globs with no folder', (side, n) => `**/${n}-${side}.ts`],
  ])('1,000 %s against 1,000 are told apart within the limit of steps', (_, globAt) => {
    const side = (name) => Array.from({ length: 1000 }, (__, n) => globAt(name, n));
    const other = PathSet.ofGlobs([...side('b'), globAt('a', 999)]);
    expect(PathSet.ofGlobs(side('a')).meeting(other)).toEqual([globAt('a', 999)]);
  });

  test('globs that would take too long are taken to overlap', () => {
    const side = (end) => Array.from({ length: 1000 }, (_, n) => `${'*a'.repeat(90)}${n}${end}?`);
    expect(PathSet.ofGlobs(side('x')).meeting(PathSet.ofGlobs(side('y'))).length).toBeGreaterThan(990);
  });
});

const person = actor('person', 'member');

function queuedInDev(paths, settings) {
  const world = new World({ manual: false, settings, fields: { story: STORY, plan: { ...PLAN, paths } } });
  for (const to of ['todo', 'dev']) world.submit(person, moveCard({ to }));
  return world;
}

const builder = (number, paths, more) => ({
  ...{ id: `T-${number}`, runId: `T-${number}.1`, priority: 'medium', rank: '' },
  ...{ sections: { plan: { ...PLAN, paths } }, ...more },
});

function offerSlot(world, ...builders) {
  world.builders = builders;
  world.submit(SYSTEM, slotFor(world.card.run.id));
  return world.card.run.state;
}

describe('a queued Dev run', () => {
  test('waits for a builder on its paths, says which, and starts when that one has gone', () => {
    const world = queuedInDev(['src/cart/**', 'src/a.js']);
    expect(offerSlot(world, builder(2, ['src/b.js']), builder(3, ['src/cart/total.js']))).toBe('queued');
    expect(activityOf(world.card)).toBe('Waiting for T-3, whose run may change src/cart/**');
    expect(world.card.attention).toBeNull();

    expect(offerSlot(world, builder(2, ['src/b.js']))).toBe('running');
    expect(world.log.findLast(({ event }) => event.type === 'run_started').event.beside).toEqual(['T-2.1']);
  });

  test.each([
    ['the whole repository', ['**'], ['src/a.js']],
    ['all of the tests', ['src/a.js', 'test/**'], ['src/b.js', 'test/', 'test/b.js']],
    [
      'files that everyone lists',
      ['CHANGELOG.md', 'web/package.json', 'Cargo.lock'],
      ['web/**', 'CHANGELOG.md', '*.lock'],
    ],
  ])('does not wait over %s', (_, own, theirs) => {
    expect(offerSlot(queuedInDev(own), builder(2, theirs))).toBe('running');
    expect(offerSlot(queuedInDev(theirs), builder(2, own))).toBe('running');
  });

  test("goes by the board's settings, and by its own repository", () => {
    const rival = builder(2, ['src/a.js', 'README.md']);
    const state = (paths, scheduling) => offerSlot(queuedInDev(paths, { scheduling }), rival);
    expect(state(['src/a.js'], { avoid_overlaps: false })).toBe('running');
    expect(state(['src/a.js'], { shared_paths: ['src/a.js'] })).toBe('running');
    expect(state(['README.md'], { shared_paths: [] })).toBe('queued');
    expect(offerSlot(queuedInDev(['src/a.js']), { ...rival, repository: 'api' })).toBe('running');
  });

  test('waits for three runs that overtook it, and for any number that were ahead', () => {
    const states = (more) => {
      const world = queuedInDev(['src/**']);
      return [2, 2, 3, 4, 4, 5].map((number) => offerSlot(world, builder(number, ['src/a.js'], more)));
    };
    expect(states({ priority: 'low' })).toEqual([...Array(5).fill('queued'), 'running']);
    expect(states({})).toEqual(Array(6).fill('queued'));
  });

  test('starts anyway for a person, and for no agent', () => {
    const world = queuedInDev(['src/a.js']);
    const rival = builder(2, ['src/a.js']);
    offerSlot(world, rival);
    const held = world.card;
    expect(world.submit(actor('bot', 'agent'), retryCard)).toMatchObject({ code: 'forbidden' });

    world.submit(person, retryCard);
    expect(jobsAfter(world.board, held, world.card, 0)).toMatchObject([{ kind: 'dispatch' }]);
    expect(offerSlot(world, rival)).toBe('running');
  });

  test('is woken by the end of a claim, which frees no slot', () => {
    const world = queuedInDev(['src/a.js']);
    world.submit(person, claimCard);
    const claimed = world.card;
    world.submit(person, stopCard);
    expect(jobsAfter(world.board, claimed, world.card, 0)).toMatchObject([{ kind: 'dispatch' }]);
  });
});

test('two cards share the files that both changed, and the plan counts only while a card is being built', () => {
  const reach = (paths, committed, isLive) => {
    const world = queuedInDev(paths);
    if (isLive) offerSlot(world);
    return new Reach({ card: world.card, committed, uncommitted: [] }, world.board);
  };
  const live = reach(['src/**'], ['src/a.js', 'README.md'], true);
  const files = ['README.md', 'src/b.js', 'lib/c.js'];

  expect(live.sharedWith(reach(['src/*.js'], files, false))).toEqual({ changed: ['README.md'], planned: ['src/b.js'] });
  expect(live.sharedWith(reach(['src/*.js'], [], true))).toEqual({ changed: [], planned: ['src/a.js', 'src/**'] });
});
