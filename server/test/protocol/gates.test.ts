import { omit } from 'es-toolkit';
import { SYSTEM } from '../../src/protocol/actor.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { CLAIM_MS, claimCard, lapseClaim } from '../../src/protocol/commands/claim.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { interruptRun } from '../../src/protocol/commands/failure.command.js';
import { stopCard } from '../../src/protocol/commands/steer.command.js';
import { GATES } from '../../src/protocol/gates/gates.js';
import { isPlaceholder } from '../../src/protocol/gates/placeholder.js';
import { routesOf } from '../../src/protocol/route.js';
import { workflowOf } from '../support/catalog.js';
import { APPROVAL, PLAN, REJECTION, REPORT, STORY, storyWithCriteria } from '../support/sample.js';
import { actor, slotFor, turnEnd, World } from './world.js';

const [person, lead, builder, reviewer] = [
  actor('person', 'member'),
  actor('lead', 'member'),
  actor('builder', 'agent'),
  actor('reviewer', 'agent'),
];
const [AC1, AC2] = STORY.acceptance_criteria;

const judge = (gate, sections, facts = {}) =>
  GATES[gate].judge({
    card: { sections, authors: [] },
    from: { name: 'Todo', writes: ['plan'] },
    to: { name: 'Dev', wipLimit: 2 },
    facts,
  });

function worldInReview() {
  const world = new World({ fields: { story: STORY, plan: PLAN } });
  for (const to of ['todo', 'dev']) world.submit(person, moveCard({ to }));
  world.submit(builder, claimCard);
  world.commit('green');
  world.edit(builder, { report: REPORT });
  world.submit(builder, moveCard({ to: 'review' }));
  world.endCheck(world.beginCheck(), 'pass');
  world.submit(reviewer, claimCard);
  return world;
}

describe('gates on sections', () => {
  const warned = {
    ...STORY.invest,
    small: { status: 'warning', reason: 'Just.' },
    negotiable: { status: 'fail', reason: 'Law.' },
  };

  test.each([
    ['story', { story: STORY }],
    ['story', { story: { ...STORY, invest: warned, feature_tree: { any: 'thing' } } }],
    ['story', { story: storyWithCriteria({ ...AC1, text: '满两千分打九折后为一千八百分。' }, AC2) }],
    ['plan', { story: STORY, plan: PLAN }],
    ['report', { story: STORY, report: REPORT }],
  ])('%s is met by %#', (gate, sections) => {
    expect(judge(gate, sections).state).toBe('met');
  });

  test.each([
    ['story', { story: omit(STORY, ['invest', 'user_value']) }, 'user_value is required; invest is required'],
    ['story', { story: storyWithCriteria(AC1) }, 'acceptance_criteria needs at least 2 items'],
    [
      'story',
      { story: storyWithCriteria(AC1, { ...AC2, text: ' ' }) },
      'acceptance_criteria[1].text must not be empty',
    ],
    ['story', { story: storyWithCriteria(AC1, { ...AC2, id: 'ac1 ' }) }, 'repeated: AC1'],
    ['story', { story: storyWithCriteria(AC1, { ...AC2, testable: false }) }, 'not testable: AC2'],
    ['plan', { story: STORY, plan: { ...PLAN, risks: [] } }, 'risks needs at least 1 item'],
    ['plan', { story: STORY, plan: { ...PLAN, steps: ['TODO'] } }, 'placeholder'],
    ['plan', { story: STORY, plan: { ...PLAN, verify: [{ criterion: 'AC9', command: 'true' }] } }, 'lacks: AC9'],
    ['plan', { story: storyWithCriteria(AC1), plan: PLAN }, 'story that it plans is not sound'],
    ['report', { story: STORY, report: { ...REPORT, criteria: REPORT.criteria.slice(1) } }, 'nothing of AC1'],
    [
      'report',
      { story: STORY, report: { ...REPORT, criteria: [REPORT.criteria[0], { id: 'AC2', how: 'n/a' }] } },
      'nothing of AC2',
    ],
  ])('%s refuses %#, and says why', (gate, sections, why) => {
    expect(judge(gate, sections)).toMatchObject({
      state: 'failed',
      message: expect.stringContaining(why),
      remedy: expect.any(String),
    });
  });

  test.each([
    'TBD',
    'tbd.',
    '[TBD]',
    'TODO: write this',
    'To be determined later',
    '...',
    'N/A',
    '<criterion 1>',
    '待定',
  ])('"%s" is a placeholder', (text) => expect(isPlaceholder(text)).toBe(true));

  test.each(['Todo items are sorted by date.', 'None of the totals change.', 'An empty field shows its placeholder.'])(
    '"%s" is not a placeholder',
    (text) => expect(isPlaceholder(text)).toBe(false),
  );
});

describe('every gate fails closed', () => {
  test.each(Object.keys(GATES))('%s, when it is told nothing', (gate) => {
    expect(judge(gate, {}).state).toBe('missing');
  });

  test.each(['story', 'plan', 'report'])('%s, when what is stored is nonsense', (gate) => {
    for (const nonsense of [7, 'text', [], { criteria: null, steps: 1, acceptance_criteria: [null] }]) {
      expect(judge(gate, { [gate]: nonsense }).state).toBe('failed');
    }
  });

  test.each(['committed', 'scope', 'fitness', 'criteria', 'artifacts', 'review', 'approval', 'ci'])(
    '%s, when git fails, and it blames the machine',
    (gate) => {
      const finding = judge(gate, {}, { work: { state: 'fault', message: 'No space left' } });
      expect(finding).toMatchObject({
        state: 'missing',
        message: expect.stringMatching(/fault of the machine.*No space left/),
      });
    },
  );

  test('transition, when a rival moved the card between the read and the save', () => {
    const { card, board } = new World({ fields: { story: STORY } });
    const situation = { card: { ...card, lane: 'todo' }, board, facts: {}, actor: person, now: 1, askedIn: 'backlog' };

    expect(moveCard({ to: 'blocked', reason: 'A rival.' }).decide(situation).answer).toBeRefusedBy('transition');
  });
});

describe('moves', () => {
  test.each([
    ['backlog', null, ['todo', 'blocked']],
    ['review', null, ['backlog', 'todo', 'dev', 'done', 'blocked']],
    ['done', null, ['backlog', 'todo', 'dev', 'review', 'blocked']],
    ['blocked', 'dev', ['backlog', 'todo', 'dev']],
    ['blocked', 'done', ['backlog', 'todo', 'dev', 'review']],
  ])('from %s (having come from %s) lead to %j', (lane, from, lanes) => {
    expect(routesOf(workflowOf(), { lane, handoff: from && { from } }).map(({ to }) => to.id)).toEqual(lanes);
  });

  test('backwards need a reason and nothing else', () => {
    const world = worldInReview();
    world.git = { ...world.git, isBroken: true };

    expect(world.submit(person, moveCard({ to: 'dev', reason: ' ' }))).toBeRefusedBy('transition');
    expect(world.submit(person, moveCard({ to: 'Dev', reason: 'Again.' })).outcome).toBe('moved');
  });

  test('out of Done cancel the delivery', () => {
    const world = worldInReview();
    world.edit(reviewer, { review: APPROVAL });
    world.submit(reviewer, moveCard({ to: 'done' }));
    expect(world.card.delivery).toEqual({ commit: 'c1', mergeBase: 'p0', waived: [] });

    world.submit(person, moveCard({ to: 'review', reason: 'Look again.' }));
    expect(world.card.delivery).toBeNull();
  });
});

describe('the review gate', () => {
  test.each([
    ['leaves a criterion out', { ...APPROVAL, criteria: APPROVAL.criteria.slice(1) }],
    ['finds a criterion unmet', { ...APPROVAL, criteria: [APPROVAL.criteria[0], { id: 'AC2', met: false }] }],
    ['has an open bug', { ...APPROVAL, findings: REJECTION.findings }],
  ])('refuses an APPROVED that %s', (_, review) => {
    const world = worldInReview();
    world.edit(reviewer, { review });
    expect(world.submit(reviewer, moveCard({ to: 'done' }))).toBeRefusedBy('review', 'failed');
  });

  test('goes stale when the plan changes', () => {
    const world = worldInReview();
    world.edit(reviewer, { review: APPROVAL });
    world.submit(person, moveCard({ to: 'todo', reason: 'Widen the plan.' }));
    world.edit(person, { plan: { ...PLAN, paths: ['**'] } });
    for (const to of ['dev', 'review']) world.submit(person, moveCard({ to }));

    expect(world.submit(person, moveCard({ to: 'done' }))).toBeRefusedBy('review', 'stale');
  });

  test('lets a person overrule a REJECTED, and not the agent that gave it', () => {
    const world = worldInReview();
    for (const review of [REJECTION, APPROVAL]) world.edit(reviewer, { review });
    expect(world.submit(reviewer, moveCard({ to: 'done' }))).toBeRefusedBy('review', 'failed');

    world.edit(lead, { review: APPROVAL });
    expect(world.submit(lead, moveCard({ to: 'done' })).outcome).toBe('moved');
  });
});

test('a claim lapses an hour after its last write, and a late write is refused', () => {
  const world = new World();
  world.submit(builder, claimCard);
  world.now += CLAIM_MS - 10;
  expect(world.edit(builder, { story: STORY })).toBeUndefined();
  world.now += CLAIM_MS - 10;
  world.submit(SYSTEM, lapseClaim);
  expect(world.submit(reviewer, claimCard).code).toBe('conflict');

  world.now += 10;
  expect(world.edit(builder, { story: STORY }).code).toBe('forbidden');
  expect(world.submit(reviewer, claimCard)).toEqual({ isNew: true });
});

test('a run that the server keeps dying under is restarted five times, and then asks for a person', () => {
  const world = new World({ manual: false });
  world.submit(person, moveCard({ to: 'blocked', reason: 'Wait.' }));
  world.submit(person, moveCard({ to: 'backlog', reason: 'Go.' }));
  while (world.card.run) {
    world.submit(SYSTEM, slotFor(world.card.run.id));
    world.submit(SYSTEM, interruptRun(world.card.run.id, 'died'));
  }

  expect(world.card).toMatchObject({ runCount: 6, attention: { reason: 'cap' } });
});

test('a restart while the checks run does not have the work done again', () => {
  const world = new World({ manual: false, fields: { story: STORY, plan: PLAN } });
  for (const to of ['todo', 'dev']) world.submit(person, moveCard({ to }));
  const { id } = world.card.run;
  world.submit(SYSTEM, slotFor(id));
  world.commit('green');
  world.edit(actor(id, 'run'), { report: REPORT });
  world.submit(actor(id, 'run'), moveCard({ to: 'review' }));

  world.submit(SYSTEM, interruptRun(id, 'died'));
  expect(world.card.run).toBeNull();
  world.endCheck(world.beginCheck(), 'fail');
  expect(world.card).toMatchObject({ run: { specialist: 'dev-executor' }, refusal: { to: 'review' } });
});

test('a run that a person stopped stays stopped when its board goes manual and back', () => {
  const world = new World({ manual: false });
  world.submit(SYSTEM, advanceCard);
  world.board.manual = true;
  world.submit(person, stopCard);
  world.board.manual = false;
  world.submit(SYSTEM, advanceCard);

  expect(world.card).toMatchObject({ run: null, due: false, attention: { reason: 'stopped' } });
});

test.each([
  ['Per item, or per order?', 'wait'],
  ['**Which currency?**\n1. EUR\n2. USD', 'wait'],
  ['按件还是按单？', 'wait'],
  ['It uses `a ? b : c`. Next I will write the story.', 'prompt'],
])('after the last words %j, the next step is to %s', (words, next) => {
  const world = new World({ manual: false });
  world.submit(SYSTEM, advanceCard);
  world.submit(SYSTEM, slotFor(world.card.run.id));

  expect(world.submit(SYSTEM, turnEnd(world.card.run.id, words)).do).toBe(next);
});
