import { SYSTEM } from '../../src/protocol/actor.js';
import { attentionOf } from '../../src/protocol/card.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { assignCard } from '../../src/protocol/commands/assign.command.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { failRun } from '../../src/protocol/commands/failure.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { noteSession } from '../../src/protocol/commands/run.command.js';
import { archiveCard, pauseCard, restoreCard, resumeCard } from '../../src/protocol/commands/shelve.command.js';
import { retryCard } from '../../src/protocol/commands/steer.command.js';
import { jobsAfter } from '../../src/protocol/jobs.js';
import { activityOf, narrate } from '../../src/protocol/narration.js';
import { lastRank } from '../../src/protocol/rank.js';
import { workflowOf } from '../support/catalog.js';
import { DEFAULT_WORKFLOW, PLAN, REPORT, STORY } from '../support/sample.js';
import { actor, slotFor, turnEnd, World } from './world.js';

const lead = actor('lead', 'member');
const GAP = { above: lastRank(2, 5000), below: lastRank(3, 5000) };
const SHELVINGS = [
  ['paused', pauseCard, resumeCard],
  ['archived', archiveCard, restoreCard],
];

const start = (world) => world.submit(SYSTEM, slotFor(world.card.run.id));
const historyOf = ({ log }) => log.flatMap(({ event, by }) => narrate(event, by) ?? []);
const isInGap = ({ rank }) => GAP.above < rank && rank < GAP.below;

/** Its specialist is at work in Dev. */
function inDev(options = {}) {
  const world = new World({ manual: false, fields: { story: STORY, plan: PLAN }, ...options });
  while (world.card.due) world.submit(SYSTEM, advanceCard);
  start(world);
  world.gap = GAP;
  return world;
}

function askingForReview(move = {}) {
  const world = inDev();
  const run = actor(world.card.run.id, 'run');
  world.commit('green');
  world.edit(run, { report: REPORT });
  expect(world.submit(run, moveCard({ to: 'review', ...move })).outcome).toBe('pending');
  return world;
}

describe('order', () => {
  test('a reorder changes the rank alone, and is not history', () => {
    const world = askingForReview();
    const [before, history] = [world.card, historyOf(world)];

    expect(world.submit(lead, moveCard({ to: 'dev', after: 'T-2' })).outcome).toBe('moved');

    expect(isInGap(world.card)).toBe(true);
    expect(world.card).toEqual({ ...before, rank: world.card.rank, version: before.version + 1 });
    expect(historyOf(world)).toEqual(history);
    expect(jobsAfter(world.board, before, world.card, world.now)).toEqual([]);
  });

  test('a card that is there already, or is given only a position in its own lane, does not change', () => {
    const world = inDev();
    const { version } = world.card;
    world.submit(lead, moveCard({ to: 'dev', position: 1 }));
    expect(world.card.version).toBe(version);

    for (let twice = 0; twice < 2; twice++) world.submit(lead, moveCard({ to: 'dev', after: 'T-2' }));
    expect(world.card.version).toBe(version + 1);
  });

  test.each([actor('viewer', 'viewer'), actor('stranger', 'agent')])(
    'the $role cannot reorder a card that is not theirs',
    (by) => {
      expect(inDev().submit(by, moveCard({ to: 'dev', after: '' }))).toBeRefusedBy('transition');
    },
  );

  test('a pending move keeps its place, and goes last if the card to stand behind has left', () => {
    const [kept, lost] = [askingForReview({ after: 'T-2' }), askingForReview({ after: 'T-2' })];
    lost.gap = undefined;
    for (const world of [kept, lost]) world.endCheck(world.beginCheck(), 'pass');

    expect([kept.card.lane, isInGap(kept.card)]).toEqual(['review', true]);
    expect(lost.card).toMatchObject({ lane: 'review', rank: lastRank(1, lost.now) });
  });
});

test('only a teammate assigns, and only to someone on the board', () => {
  const world = inDev();
  const people = [{ id: 'p1', name: '评审员' }];

  expect(world.submit(actor(world.card.run.id, 'run'), assignCard('p1', people)).code).toBe('forbidden');
  expect(world.submit(lead, assignCard('p2', people)).code).toBe('not_found');
  for (const id of ['p1', 'p1', null]) world.submit(lead, assignCard(id, people));

  expect(historyOf(world).slice(-3)).toEqual([
    expect.stringContaining('was refused'),
    'lead assigned the card to 评审员.',
    'lead assigned the card to nobody.',
  ]);
});

describe.each(SHELVINGS)('a card that is %s', (_, shelve, bringBack) => {
  test('ends its run, and goes on with the same session and caps', () => {
    const world = inDev();
    world.submit(SYSTEM, failRun(world.card.run.id, { kind: 'crashed', cause: 'Boom.' }));
    world.now = world.card.run.hold.until;
    start(world);
    world.submit(SYSTEM, noteSession(world.card.run.id, 'session', false));
    const { failures, session, retriedAt } = world.card;

    world.submit(lead, shelve);
    world.submit(SYSTEM, advanceCard);
    expect(world.card).toMatchObject({ run: null, due: false, attention: null });
    for (const command of [claimCard, retryCard]) expect(world.submit(lead, command).code).toBe('conflict');

    world.submit(lead, bringBack);
    expect(world.card).toMatchObject({ run: { state: 'queued', lane: 'dev' }, failures, session, retriedAt });
  });

  test('drops its pending move, and asks for it again without paying for another run', () => {
    const world = askingForReview();
    const check = world.beginCheck();
    world.submit(lead, shelve);
    world.endCheck(check, 'pass');
    expect(world.card).toMatchObject({ lane: 'dev', request: null });

    world.submit(lead, bringBack);
    expect(world.card).toMatchObject({ run: null, due: true });
    world.submit(SYSTEM, advanceCard);
    expect(world.card.lane).toBe('review');
  });

  test('asks for nobody, and still has its block when it comes back', () => {
    const world = inDev();
    world.submit(lead, moveCard({ to: 'blocked', reason: 'Wait for legal.' }));
    world.submit(lead, shelve);
    expect(attentionOf(world.card)).toBeNull();

    world.submit(lead, bringBack);
    expect([attentionOf(world.card).reason, world.card.run]).toEqual(['blocked', null]);
  });

  test('no longer waits on one base, whose checks may have changed meanwhile', () => {
    const world = inDev();
    world.card = { ...world.card, run: null, attention: { reason: 'base', message: 'No checks.', commit: 'p0' } };
    world.submit(lead, shelve);
    world.submit(lead, bringBack);

    expect(world.card.attention).toEqual({ reason: 'base', message: 'No checks.' });
  });

  test("is a teammate's to shelve and to bring back", () => {
    const world = inDev();
    expect(world.submit(actor(world.card.run.id, 'run'), shelve).code).toBe('forbidden');
    world.submit(lead, shelve);
    expect(world.submit(actor('viewer', 'viewer'), bringBack).code).toBe('forbidden');
  });
});

test('a paused card stays paused through a move and the archive, and then gets the specialist of its new lane', () => {
  const world = inDev();
  for (const command of [pauseCard, moveCard({ to: 'todo', reason: 'Plan again.' }), archiveCard, restoreCard]) {
    world.submit(lead, command);
  }
  expect([activityOf(world.card), world.card.run]).toEqual(['Paused by lead', null]);

  world.submit(lead, resumeCard);
  expect(world.card.run).toMatchObject({ lane: 'todo', state: 'queued' });
});

test('archiving frees a place in the lane, and restoring needs one', () => {
  const world = inDev({ workflow: workflowOf(DEFAULT_WORKFLOW.replace('name: Dev', 'name: Dev\n    wip_limit: 1')) });
  world.submit(lead, pauseCard);
  const before = world.card;
  world.submit(lead, archiveCard);
  expect(jobsAfter(world.board, before, world.card, world.now)).toMatchObject([{ kind: 'dispatch' }]);

  world.occupancy = 1;
  expect(world.submit(lead, restoreCard)).toMatchObject({ code: 'conflict', gate: 'wip' });
  world.occupancy = 0;
  world.submit(lead, restoreCard);
  expect(world.card.archived).toBe(false);
});

test('on a paused board a live run finishes its lane, and the next waits and says why', () => {
  const world = new World({ manual: false });
  world.submit(SYSTEM, advanceCard);
  start(world);
  world.board.paused = true;
  const { id } = world.card.run;
  world.edit(actor(id, 'run'), { story: STORY });
  world.submit(SYSTEM, turnEnd(id));
  world.submit(SYSTEM, advanceCard);

  expect(world.card).toMatchObject({ lane: 'todo', run: null, due: true });
  expect(activityOf(world.card, world.board)).toBe('Waiting for the board to be resumed');
});
