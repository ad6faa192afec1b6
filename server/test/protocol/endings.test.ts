import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { exceedBudget, failRun, interruptRun } from '../../src/protocol/commands/failure.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { stopCard } from '../../src/protocol/commands/steer.command.js';
import { PLAN, REJECTION, REPORT, STORY } from '../support/sample.js';
import { actor, turnEnd, World } from './world.js';
import { crash, endings, person, running, start, tell } from './runs.js';

/** The first offer of a slot in Review may only settle which specialist plays. */
function begin(world) {
  start(world);
  if (world.card.run.state === 'queued') start(world);
  expect(world.card.run.state).toBe('running');
}

/** Takes a card whose builder is queued as far as its reviewer, who is then running. */
function buildForReview(world) {
  begin(world);
  const builder = actor(world.card.run.id, 'run');
  world.commit(`tree ${world.commits}`);
  world.edit(builder, { report: REPORT });
  world.submit(builder, moveCard({ to: 'review' }));
  world.endCheck(world.beginCheck(), 'pass');
  begin(world);
}

function inReview() {
  const world = new World({ manual: false, fields: { story: STORY, plan: PLAN } });
  for (const to of ['todo', 'dev']) world.submit(person, moveCard({ to }));
  buildForReview(world);
  return world;
}

test.each([
  ['stopped', (world) => world.submit(person, stopCard)],
  ['crashed', (world) => tell(world, failRun, crash)],
  ['timed_out', (world) => tell(world, exceedBudget, { scope: 'run', measure: 'minutes', message: 'Spent.' })],
  ['over_budget', (world) => tell(world, exceedBudget, { scope: 'run', measure: 'tokens', message: 'Spent.' })],
])('a run that has %s leaves the card free, and its late write and move are refused', (ending, end) => {
  const world = running({ supervision: { retries: 0 } });
  const old = actor(world.card.run.id, 'run');
  end(world);

  expect([endings(world), world.card.run]).toEqual([[ending], null]);
  expect(world.edit(old, { story: STORY }).code).toBe('forbidden');
  expect(world.submit(old, moveCard({ to: 'blocked', reason: 'Late.' }))).toBeRefusedBy('transition');
  expect(world.submit(person, claimCard)).toEqual({ isNew: true });
});

describe('a reviewer', () => {
  function rebegin(world) {
    tell(world, interruptRun, 'died');
    begin(world);
  }

  test('that gives no verdict is reminded once, and then a person is asked', () => {
    const world = inReview();

    expect(tell(world, turnEnd).do).toBe('prompt');
    tell(world, turnEnd);
    expect(world.card).toMatchObject({ lane: 'review', run: null, attention: { reason: 'cap' } });
  });

  test('that always crashes stops at its cap, though the server restarts each time', () => {
    const world = inReview();
    for (let crashes = 1; crashes <= 4; crashes++) {
      if (crashes > 1) begin(world);
      rebegin(world);
      tell(world, failRun, crash);
    }

    expect(world.card).toMatchObject({ lane: 'review', run: null, attention: { reason: 'run_failed' } });
  });

  test('that always rejects stops at its cap, though the server restarts each time', () => {
    const world = inReview();
    for (let rejections = 1; rejections <= 4; rejections++) {
      if (rejections > 1) buildForReview(world);
      rebegin(world);
      world.edit(actor(world.card.run.id, 'run'), { review: REJECTION });
      tell(world, turnEnd);
    }

    expect(world.card).toMatchObject({ lane: 'dev', run: null, attention: { reason: 'cap' } });
  });
});
