import { SYSTEM } from '../../src/protocol/actor.js';
import { briefFor } from '../../src/protocol/brief.js';
import { attachArtifact } from '../../src/protocol/commands/attach.command.js';
import { stopForMachine } from '../../src/protocol/commands/browse.command.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { failRun } from '../../src/protocol/commands/failure.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { noteSession } from '../../src/protocol/commands/run.command.js';
import { retryCard, stopCard } from '../../src/protocol/commands/steer.command.js';
import { workflowOf } from '../support/catalog.js';
import { APPROVAL, DEFAULT_WORKFLOW, PLAN, REPORT, STORY } from '../support/sample.js';
import { actor, slotFor, turnEnd, World } from './world.js';

const person = actor('person', 'member');
const PNG = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR IDAT IEND....', 'latin1');
const WORKPLACE = { branch: 'b', baseBranch: 'main', baseCommit: 'a', checks: [], comments: [] };
const SHOWN = { touchesUi: true, preview: 'npm start' };

const holder = ({ card }) => ({ ...actor(card.run.id, 'run'), ...card.run.holder });
const tell = (world, command, ...rest) => world.submit(SYSTEM, command(world.card.run.id, ...rest));
const shoot = (world, by = holder(world)) =>
  world.submit(by, attachArtifact({ kind: 'screenshot', name: 'a.png', bytes: PNG }));
const started = ({ log }) => log.flatMap(({ event }) => (event.type === 'run_started' ? event.holder.name : []));
const briefOf = ({ card, board }) => briefFor(card, board.workflow, WORKPLACE);

function start(world) {
  world.now = Math.max(world.now, world.card.run.hold?.until ?? 0);
  if (world.card.run.isProvisional) tell(world, slotFor);
  return tell(world, slotFor);
}

/** A card that has just come into Review. */
function inReview(git = SHOWN, options = {}) {
  const world = new World({ manual: false, fields: { story: STORY, plan: PLAN }, ...options });
  Object.assign(world.git, git);
  for (const to of ['todo', 'dev']) world.submit(person, moveCard({ to }));
  world.commit('good');
  world.edit(person, { report: REPORT });
  world.submit(person, moveCard({ to: 'review' }));
  world.endCheck(world.beginCheck(), 'pass');
  return world;
}

test.each([
  ['qa-frontend', SHOWN],
  ['review-guard', { ...SHOWN, touchesUi: false }],
  ['review-guard', { ...SHOWN, preview: null }],
])('%s is queued, with no second look, for %j', (specialist, git) => {
  const { run } = inReview(git).card;
  expect([run.specialist, run.isProvisional]).toEqual([specialist, undefined]);
});

test('QA hands on once there is a screenshot, and the reviewer reads what it saw', () => {
  const world = inReview();
  start(world);
  expect(briefOf(world)).toMatch(/^# Frontend QA[^]*review-guard takes over/);
  expect(tell(world, turnEnd, 'Fine.')).toMatchObject({ do: 'prompt', text: expect.stringContaining('no screenshot') });

  shoot(world);
  expect(tell(world, turnEnd, 'The total reads 18.00. Is that not neat?')).toEqual({ do: 'stop' });
  start(world);
  expect(briefOf(world)).toMatch(/^# Review guard[^]*What qa-frontend says it saw\n\n```\nThe total reads 18.00/);
  world.edit(holder(world), { review: APPROVAL });
  tell(world, turnEnd);
  expect([world.card.lane, started(world)]).toEqual(['done', ['qa-frontend', 'review-guard']]);
});

test('QA can send the card back, and can neither review it nor move it on', () => {
  const world = inReview();
  start(world);
  shoot(world);
  expect(world.edit(holder(world), { review: APPROVAL })).toMatchObject({ code: 'forbidden', gate: 'review' });
  expect(world.submit(holder(world), moveCard({ to: 'done' }))).toBeRefusedBy('transition');
  world.submit(holder(world), moveCard({ to: 'dev', reason: 'The button does nothing.' }));
  expect(world.card).toMatchObject({ lane: 'dev', turn: undefined, bounces: 1, run: { specialist: 'dev-executor' } });
});

test('a QA that takes no screenshot ends with a person, and not with the reviewer', () => {
  const world = inReview();
  start(world);
  while (world.card.run) tell(world, turnEnd);
  expect(world.card.attention).toMatchObject({ reason: 'cap', message: 'qa-frontend took no screenshot.' });
});

test('the agent, the attempts and the session are each specialist’s own', () => {
  const world = inReview(SHOWN, { settings: { specialists: { 'qa-frontend': { agent: 'eyes' } } } });
  expect(start(world).agent).toBe('eyes');
  tell(world, noteSession, 'of-qa', false);
  shoot(world);
  tell(world, failRun, { kind: 'crashed', cause: 'Boom.' });

  expect(start(world).agent).toBe('eyes');
  expect(world.card).toMatchObject({ session: { id: 'of-qa' }, failures: [{ agent: 'eyes' }] });
  tell(world, turnEnd);
  expect(start(world).agent).toBe('agent');
  expect(world.card).toMatchObject({ session: null, failures: [], run: { specialist: 'review-guard' } });
});

test('a retry calls QA again only for a commit that has no screenshot', () => {
  const world = inReview();
  start(world);
  shoot(world);
  tell(world, turnEnd);
  for (const change of [() => {}, () => world.commit('better')]) {
    world.submit(person, stopCard);
    change();
    world.submit(person, retryCard);
    start(world);
  }
  expect(started(world)).toEqual(['qa-frontend', 'review-guard', 'qa-frontend']);
});

test('where no browser starts, a person’s own screenshot takes the card on to the reviewer', () => {
  const world = inReview();
  for (const mend of [() => {}, () => shoot(world, person)]) {
    start(world);
    tell(world, stopForMachine, 'There is no Chromium on PATH.');
    mend();
    world.submit(person, retryCard);
  }
  start(world);
  expect(started(world)).toEqual(['qa-frontend', 'qa-frontend', 'review-guard']);
});

test('an outside agent that claims the lane does all of it', () => {
  const [world, outsider] = [inReview(), actor('outsider', 'agent')];
  world.submit(outsider, claimCard);
  expect(briefOf(world)).toMatch(/^# Review guard/);
  shoot(world, outsider);
  world.edit(outsider, { review: APPROVAL });
  expect(world.submit(outsider, moveCard({ to: 'done' })).outcome).toBe('moved');
});

test('specialists with no condition each play once, in order', () => {
  const workflow = workflowOf(DEFAULT_WORKFLOW.replace('[qa-frontend,', '[blocked-resolver, qa-frontend,'));
  const world = inReview({}, { workflow });
  start(world);
  tell(world, turnEnd);
  start(world);
  tell(world, failRun, { kind: 'crashed', cause: 'Boom.' });
  start(world);
  expect(started(world)).toEqual(['blocked-resolver', 'review-guard', 'review-guard']);
});

test.each([
  ['[review-guard, qa-frontend]', 'only the last may'],
  ['[nobody, review-guard]', 'must be one of'],
  ['[]', 'at least 1'],
])('the list %s is refused', (list, why) => {
  expect(workflowOf(DEFAULT_WORKFLOW.replace('[qa-frontend, review-guard]', list)).message).toContain(why);
});
