import { pick } from 'es-toolkit';
import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { attentionOf } from '../../src/protocol/card.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { accept } from '../../src/protocol/commands/command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { hearNews, noteChecks, refuseFailedCi } from '../../src/protocol/commands/news.command.js';
import { orderDelivery } from '../../src/protocol/commands/order.command.js';
import { waive } from '../../src/protocol/commands/override.command.js';
import { makeRoomForPush } from '../../src/protocol/commands/rework.js';
import { archiveCard, pauseCard, resumeCard } from '../../src/protocol/commands/shelve.command.js';
import { deliveryStateOf } from '../../src/protocol/delivery.js';
import { judgeChecks, together } from '../../src/protocol/forge-checks.js';
import { workflowOf } from '../support/catalog.js';
import { APPROVAL, DEFAULT_WORKFLOW, PLAN, REPORT, STORY } from '../support/sample.js';
import { actor, slotFor, World } from './world.js';

const [admin, member, builder, reviewer] = [
  actor('admin', 'admin'),
  actor('member', 'member'),
  actor('builder', 'agent'),
  actor('reviewer', 'agent'),
];
const FAILURE = { summary: 'Failed on the forge: unit.', output: 'unit: the discount is wrong' };
const MERGE = { commit: 'merged', tree: 'both', onto: 'p0', by: 'lead' };
const MERGED = { state: 'merged', merge: MERGE };

const finding = (id, author = 'lead') => {
  const place = { path: 'src/discount.js', line: 1, blob: 'b', quote: 'export' };
  return { id, author, text: `Remark ${id}`, place };
};
const pushOf = (head, from, more) => ({ head, push: { from, kind: 'added', ...more } });

const happen = (world, event) => world.submit(SYSTEM, { decide: () => accept(event) });
const hear = (world, news) =>
  world.submit(SYSTEM, hearNews({ number: 7, state: 'open', head: 'c1', otherTarget: null, findings: [], ...news }));
const eventsOf = (world, type) => world.log.map(({ event }) => event).filter((event) => event.type === type);

/** From Dev to a published request, on new files or with no `tree` on the same commit. Then the board is automatic. */
function deliver(world, tree) {
  world.board.manual = true;
  if (world.card.run) happen(world, { type: 'run_ended', run: world.card.run, ending: 'superseded' });
  world.submit(builder, claimCard);
  if (tree) world.commit(tree);
  world.edit(builder, { report: REPORT });
  world.submit(builder, moveCard({ to: 'review' }));
  if (world.card.request) world.endCheck(world.beginCheck(), 'pass');
  world.submit(reviewer, claimCard);
  world.edit(reviewer, { review: APPROVAL });
  world.submit(reviewer, moveCard({ to: 'done' }));
  happen(world, { type: 'published', number: 7, url: 'u', commit: world.git.commit, described: '' });
  happen(world, { type: 'publishing_ended' });
  world.board.manual = false;
  return world;
}

function published(workflow) {
  const settings = { delivery: { by: 'pull_request' } };
  const world = new World({ workflow, settings, fields: { story: STORY, plan: PLAN } });
  for (const to of ['todo', 'dev']) world.submit(member, moveCard({ to }));
  return deliver(world, 'green');
}

function atWork() {
  const world = published();
  world.submit(member, moveCard({ to: 'dev', reason: 'Round half up.' }));
  world.submit(SYSTEM, slotFor(world.card.run.id));
  return world;
}

function archived() {
  const world = published();
  world.submit(member, archiveCard);
  return world;
}

describe('a failed check', () => {
  test('sends the card to Dev once for a commit, and asks a person if that commit comes back', () => {
    const world = published();
    hear(world, { failure: FAILURE });
    expect(world.card).toMatchObject({ lane: 'dev', run: { state: 'queued' }, bounces: 1 });
    expect(world.card.handoff.reason).toContain(FAILURE.output);

    hear(deliver(world), { failure: FAILURE });
    expect(world.card.lane).toBe('done');
    expect(attentionOf(world.card).message).toContain('came back unchanged');

    hear(world, {});
    expect(attentionOf(world.card)).toBeNull();
  });

  test('counts as a send-back, so that at the cap no run starts and a person is asked', () => {
    const world = published();
    for (const tree of ['second', 'third', 'fourth']) {
      hear(world, { head: world.git.commit, failure: FAILURE });
      deliver(world, tree);
    }
    hear(world, { head: 'c4', failure: FAILURE });
    expect(world.card).toMatchObject({ lane: 'dev', run: null, attention: { reason: 'cap' } });
  });

  test('is one failure to the merge queue and to the news, whichever sees it first', () => {
    const world = published();
    const refuse = () => {
      world.submit(member, orderDelivery('land'));
      world.submit(SYSTEM, refuseFailedCi(world.card.delivery.order.id, 'c1', FAILURE));
    };
    refuse();
    hear(deliver(world), { failure: FAILURE });
    refuse();
    expect(world.card).toMatchObject({ lane: 'done', delivery: { wait: { on: 'ci', needsPerson: true } } });

    world.submit(SYSTEM, noteChecks('c1', true));
    expect(world.card.delivery.wait).toBeUndefined();
  });

  test.each([
    [
      'on an earlier head',
      (world) => {
        hear(world, { findings: [finding('a')] });
        deliver(world, 'mended');
      },
    ],
    ['under a waiver', (world) => world.submit(admin, waive({ kind: 'gate', name: 'ci', reason: 'It is down.' }))],
    ['while Sluice merges', (world) => happen(world, { type: 'push_begun', push: MERGE })],
  ])('does nothing %s', (_, arrange) => {
    const world = published();
    arrange(world);
    const { card } = world;
    hear(world, { failure: FAILURE });
    expect(world.card).toBe(card);
    expect(card.lane).toBe('done');
  });

  test('waits while the card is paused', () => {
    const world = published();
    world.submit(member, pauseCard);
    hear(world, { failure: FAILURE });
    expect(world.card.lane).toBe('done');
    world.submit(member, resumeCard);
    hear(world, { failure: FAILURE });
    expect(world.card.lane).toBe('dev');
  });
});

describe("the forge's checks", () => {
  const check = (name, state, hasFailed = state === 'failed') => ({ name, state, summary: '', hasFailed });
  const [PASSED, FAILED] = [
    { state: 'passed', summary: '', flaky: false },
    { state: 'failed', ...FAILURE },
  ];

  test.each([
    [[], null],
    [[check('a', 'pending'), check('b', 'failed')], expect.objectContaining({ state: 'failed' })],
    [[check('a', 'passed'), check('b', 'cancelled')], { state: 'awaited', awaited: [expect.stringMatching(/^b \(/)] }],
    [[check('a', 'passed')], expect.objectContaining({ state: 'passed', flaky: false })],
    [[check('a', 'passed', true)], expect.objectContaining({ state: 'passed', flaky: true })],
  ])('%j', (checks, verdict) => expect(judgeChecks(checks)).toEqual(verdict));

  test('pass together with posted reports only if both do', () => {
    const awaited = { state: 'awaited', awaited: ['e2e'] };
    expect(together(PASSED, awaited)).toEqual(awaited);
    expect(together(awaited, FAILED)).toEqual(FAILED);
    expect(together(PASSED, { ...PASSED, flaky: true })).toMatchObject({ state: 'passed', flaky: true });
  });
});

describe('remarks', () => {
  test('go back once, in one batch for each author', () => {
    const world = published();
    hear(world, { findings: [finding('a'), finding('b', '评审员'), { ...finding('c'), place: null }] });
    expect(world.card).toMatchObject({ lane: 'dev', bounces: 1 });
    expect(eventsOf(world, 'review_sent').map(({ batch }) => batch)).toMatchObject([
      { author: 'lead', note: 'Remark c', comments: [{ path: 'src/discount.js', line: 1, text: 'Remark a' }] },
      { author: '评审员', note: '', comments: [{ text: 'Remark b' }] },
    ]);
  });

  test('start a run in Dev again, so that it is briefed, and lift neither a cap nor a block', () => {
    const world = atWork();
    const { id } = world.card.run;
    hear(world, { findings: [finding('a')] });
    expect(world.card.run.id).not.toBe(id);
    expect(world.card.handoff.reason).toBe('Round half up.');

    const capped = published();
    capped.board.settings.supervision = { send_backs: 0 };
    for (const id of ['a', 'b']) hear(capped, { findings: [finding(id)] });
    expect(capped.card).toMatchObject({ run: null, attention: { reason: 'cap' } });

    world.submit(member, moveCard({ to: 'blocked', reason: 'Wait for legal.' }));
    hear(world, { findings: [finding('b')] });
    expect(world.card).toMatchObject({ lane: 'blocked', run: null, attention: { reason: 'blocked' } });
    expect(eventsOf(world, 'review_sent')).toHaveLength(2);
  });
});

describe('a push', () => {
  test('by someone else returns the card to Review, or to Dev if it could not be taken in', () => {
    const [clean, conflicted] = [published(), published()];
    hear(clean, pushOf('theirs', 'c1'));
    hear(conflicted, pushOf('theirs', 'c1', { kind: 'forced', trouble: 'It has commits of its own.' }));
    expect(clean.card).toMatchObject({ lane: 'review', delivery: null, pullRequest: { head: 'theirs' } });
    expect(conflicted.card).toMatchObject({ lane: 'dev', heard: { push: 'theirs' } });
    expect(conflicted.card.handoff.reason).toContain('git rebase --onto theirs c1');
  });

  test('goes to Dev in a workflow that would not check it again after Review', () => {
    const world = published(workflowOf(DEFAULT_WORKFLOW.replace('scope, fitness, criteria, approval', 'approval')));
    hear(world, pushOf('theirs', 'c1'));
    expect(world.card.lane).toBe('dev');
  });

  test('takes the worktree from a run in Dev, and tells the next', () => {
    const world = atWork();
    expect(world.submit(SYSTEM, makeRoomForPush('c1'))).toBe(true);
    expect(world.card.run).toBeNull();
    hear(world, pushOf('theirs', 'c1'));
    expect(world.card).toMatchObject({ lane: 'dev', run: { state: 'queued' } });
    expect(eventsOf(world, 'commented')[0].text).toContain('Someone else pushed theirs');
  });

  test("of Sluice's own is left for the publisher to record, and one that is old news is ignored", () => {
    const world = published();
    happen(world, { type: 'own_push_seen', commit: 'c0' });
    world.submit(member, orderDelivery('publish'));
    const { card } = world;
    hear(world, pushOf('c1', 'c0', { kind: 'own' }));
    hear(world, pushOf('theirs', 'older'));
    expect(world.card).toBe(card);
  });
});

describe('a request that ends', () => {
  test('closed, cancels the landing and asks a person, until it is reopened', () => {
    for (const world of [published(), atWork()]) {
      world.submit(member, orderDelivery('land'));
      hear(world, { state: 'closed' });
      expect(attentionOf(world.card).message).toContain('#7 was closed');
      expect(world.card.delivery?.order ?? world.card.run).toBeNull();
      hear(world, {});
      expect([world.card.pullRequest.state, attentionOf(world.card)]).toEqual(['open', null]);
    }
  });

  test.each([
    ['in Done', published, {}, null],
    ['archived', archived, {}, null],
    ['on another head', published, { head: 'theirs' }, expect.stringContaining('that was proven is c1')],
    ['in Dev', atWork, {}, expect.stringContaining('in Dev')],
  ])('merged %s, lands the card', (_, arrange, news, unproven) => {
    const world = arrange();
    hear(world, { ...MERGED, ...news });
    expect(world.card.delivery.landing).toMatchObject({ ...MERGE, method: 'hand', unproven });
    expect(world.card).toMatchObject({ run: null, pullRequest: { state: 'merged' } });
  });

  test('merged into another branch, has not landed', () => {
    const world = published();
    hear(world, { otherTarget: 'release' });
    expect(attentionOf(world.card).message).toContain('now against release');
    hear(world, { state: 'merged', otherTarget: 'release' });
    expect(deliveryStateOf(world.card)).toBe('ready');
    expect(attentionOf(world.card).message).toContain('merged into release');
  });
});

describe('whatever the order', () => {
  const SETTINGS = { seed: 20270102, numRuns: 300 };
  const NEWS = [
    {},
    { failure: FAILURE },
    { findings: [finding('a')] },
    { findings: [finding('a'), finding('b')], failure: FAILURE },
    { head: 'c0', failure: FAILURE },
    { number: 6, ...MERGED },
    pushOf('theirs', 'c0'),
  ];
  const ALL = [...NEWS, pushOf('theirs', 'c1'), { otherTarget: 'release' }, { state: 'closed' }, MERGED];
  const copyOf = (world) => Object.assign(Object.create(World.prototype), world, { log: [] });

  test('the same news, in any order and however often, leaves the card in the same state', () => {
    const start = published();
    const end = (told) => {
      const world = copyOf(start);
      for (const news of told) hear(world, news);
      const remarks = eventsOf(world, 'review_sent').flatMap(({ batch }) => batch.comments.map(({ id }) => id));
      const state = pick(world.card, ['lane', 'attention', 'delivery', 'pullRequest', 'bounces', 'runCount']);
      return { ...state, remarks: remarks.sort() };
    };
    const tellings = fc.subarray(NEWS, { minLength: 1 }).chain((news) => {
      const thrice = [...news, ...news, ...news];
      return fc.tuple(fc.constant(news), fc.shuffledSubarray(thrice, { minLength: thrice.length }));
    });
    fc.assert(
      fc.property(tellings, ([once, shuffled]) => void expect(end(shuffled)).toEqual(end(once))),
      SETTINGS,
    );
  });

  test('no news does anything the second time, and nothing undoes a landing', () => {
    const starts = [published(), atWork()];
    const property = fc.property(fc.nat(1), fc.array(fc.constantFrom(...ALL)), (start, told) => {
      const world = copyOf(starts[start]);
      for (const news of told) {
        const landing = world.card.delivery?.landing;
        hear(world, news);
        const { card } = world;
        hear(world, news);
        expect(world.card).toBe(card);
        if (landing) expect(card.delivery.landing).toBe(landing);
      }
    });
    fc.assert(property, SETTINGS);
  });
});
