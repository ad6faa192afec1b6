import fc from 'fast-check';
import { SYSTEM } from '../../src/protocol/actor.js';
import { castingsFor } from '../../src/protocol/casting.js';
import { claimCard } from '../../src/protocol/commands/claim.command.js';
import { exceedBudget, failRun, hitUsageLimit, interruptRun } from '../../src/protocol/commands/failure.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { askPermission, noteSession } from '../../src/protocol/commands/run.command.js';
import { answerQuestion, messageRun, retryCard, stopCard } from '../../src/protocol/commands/steer.command.js';
import { endsInLoop } from '../../src/protocol/repetition.js';
import { patched } from '../../src/protocol/settings/settings.js';
import { budgetsFor, overspend } from '../../src/protocol/spending.js';
import { NO_USAGE } from '../../src/protocol/usage.js';
import { workflowOf } from '../support/catalog.js';
import { APPROVAL, DEFAULT_WORKFLOW, PLAN, REPORT, STORY } from '../support/sample.js';
import { crash, endings, person, queued, running, start, tell } from './runs.js';
import { actor, slotFor, turnEnd, World } from './world.js';

const block = (world) => world.submit(actor(world.card.run.id, 'run'), moveCard({ to: 'blocked', reason: 'Stuck.' }));

describe('a run that fails', () => {
  test.each([
    ['crashed', [2, 8, 32]],
    ['stalled', [2, 8, 32]],
    ['provider_error', [30, 120, 480]],
    ['not_signed_in', []],
  ])('as %s is retried after %j seconds, and then asks for a person', (kind, expected) => {
    const world = queued();
    const waits = [];
    while (world.card.run) {
      start(world);
      tell(world, failRun, { kind, cause: 'Boom.' });
      if (world.card.run) waits.push((world.card.run.hold.until - world.now) / 1000);
    }

    expect(waits).toEqual(expected);
    expect(new Set(endings(world))).toEqual(new Set([kind]));
    expect(world.card.attention).toMatchObject({ reason: 'run_failed', message: expect.stringContaining('Boom.') });
  });

  test('gets no slot before its time, unless a person retries it', () => {
    const world = running();
    tell(world, failRun, crash);

    expect(tell(world, slotFor)).toBe('done');
    world.submit(person, retryCard);
    expect(tell(world, slotFor)).toMatchObject({ agent: 'agent' });
    expect(world.card.failures).toEqual([]);
  });

  test('goes to the fallback once its agent has no attempt left, without the first choice’s model', () => {
    const world = queued({ model: 'large', fallback: 'spare', supervision: { retries: 1 } });
    const castings = [];
    while (world.card.run) {
      const { agent, model } = start(world);
      castings.push(`${agent} ${model}`);
      tell(world, failRun, crash);
    }

    expect(castings).toEqual(['agent large', 'agent large', 'spare null', 'spare null']);
  });

  test('leaves its session to one retry, which knows that the section was written', () => {
    const world = running();
    tell(world, noteSession, 'first', false);
    world.edit(actor(world.card.run.id, 'run'), { story: STORY });
    tell(world, failRun, crash);
    start(world);
    expect(world.card.session).toMatchObject({ agent: 'agent', id: 'first' });
    tell(world, noteSession, 'first', true);
    expect(world.card.run.wroteSection).toBe(true);

    tell(world, failRun, crash);
    expect(world.card.session).toBeNull();
  });

  test('says nothing once another has the card', () => {
    const world = running();
    const { id } = world.card.run;
    tell(world, interruptRun, 'lost');
    const { version } = world.card;

    for (const late of [failRun(id, crash), hitUsageLimit(id, ''), interruptRun(id, 'died'), turnEnd(id)]) {
      world.submit(SYSTEM, late);
    }
    expect(world.card.version).toBe(version);
  });
});

test('stopping the server in order, however often, uses up no cap', () => {
  const world = queued();
  for (let count = 0; count < 20; count++) {
    start(world);
    tell(world, interruptRun, 'stopped');
  }

  expect(world.card).toMatchObject({ attention: null, run: { state: 'queued' } });
});

describe('an agent at its usage limit', () => {
  const pauses = [{ agent: 'agent', since: 1, until: 60_000, message: 'Usage limit.' }];

  test('uses up no attempt, and its card waits until the pause ends', () => {
    const world = running({ supervision: { retries: 0 } });
    tell(world, hitUsageLimit, 'Usage limit.');
    tell(world, slotFor, { pauses });
    expect(world.card).toMatchObject({ attention: { reason: 'usage_limit' }, run: { hold: { until: 60_000 } } });

    expect(start(world, { pauses })).toMatchObject({ agent: 'agent' });
    expect(world.card.attention).toBeNull();
  });

  test('gives way to the fallback', () => {
    expect(start(queued({ fallback: 'spare' }), { pauses })).toMatchObject({ agent: 'spare' });
  });
});

describe('budgets', () => {
  const spent = (run) => ({ run: { ...NO_USAGE, ...run }, card: NO_USAGE, day: NO_USAGE });

  test("come from the specialist's setting, the board's, the specialist's file and the defaults, in that order", () => {
    const settings = { budgets: { run: { tokens: 2, usd: 2 } }, specialists: { a: { budget: { usd: 1 } } } };
    const specialist = { id: 'a', budget: { minutes: 3, tokens: 3, usd: 3 } };

    expect(budgetsFor(settings, specialist).run).toEqual({ minutes: 3, tokens: 2, usd: 1 });
    expect(budgetsFor({}, null).run.minutes).toBe(60);
  });

  test('stop an agent whose cost is unknown by its tokens or its time', () => {
    const budgets = budgetsFor({ budgets: { run: { usd: 0.01, tokens: 100, minutes: 1 } } }, null);

    expect(overspend(budgets, spent({ tokens: 99, seconds: 59 }))).toBeUndefined();
    expect(overspend(budgets, spent({ tokens: 100 }))).toMatchObject({ measure: 'tokens' });
    expect(overspend(budgets, spent({ seconds: 60 }))).toMatchObject({ measure: 'minutes' });
  });

  test("a card's starts no run, and no outside agent may take the card instead", () => {
    const world = queued();
    start(world, { card: { usd: 75 } });

    expect(world.card).toMatchObject({ run: null, attention: { reason: 'budget' } });
    expect(world.submit(actor('outsider', 'agent'), claimCard).code).toBe('conflict');
  });

  test("the day's holds the run until tomorrow", () => {
    const world = queued();
    start(world, { day: { usd: 300 } });
    expect(world.card).toMatchObject({ attention: { reason: 'day_budget' }, run: { hold: { until: 86_400_000 } } });

    start(world);
    expect(world.card).toMatchObject({ attention: null, run: { state: 'running' } });
  });
});

test("a specialist's own agent takes neither the model nor the mode of the board's", () => {
  const own = { 'backlog-refiner': { agent: 'other', mode: 'plan', fallback: 'agent' } };
  const { board } = queued({ model: 'large', specialists: own });

  expect(castingsFor(board, board.workflow.first.specialist)).toEqual([
    { agent: 'other', model: null, mode: 'plan' },
    { agent: 'agent', model: 'large', mode: null },
  ]);
});

describe('the end of a turn', () => {
  test('at a denied request is no failure to do the work, up to a cap', () => {
    const world = running();
    const prompts = [];
    while (world.card.run) prompts.push(tell(world, turnEnd, '', { denial: 'No pushing.' }).text);

    expect(prompts.filter((text) => text?.includes('No pushing.'))).toHaveLength(10);
    expect(endings(world)).toEqual(['gave_up']);
  });

  test("names an agent that never asked for Sluice's tools", () => {
    const world = running();
    while (world.card.run) tell(world, turnEnd, 'I have no such tool.', { listedTools: false });

    expect(endings(world)).toEqual(['no_tools']);
    expect(world.card.attention.message).toContain('MCP');
  });

  test("brings a person's messages, once", () => {
    const world = running();
    expect(world.submit(actor('outsider', 'agent'), messageRun('Hurry.')).code).toBe('forbidden');
    for (const text of ['Use cents.', 'And euros.']) world.submit(person, messageRun(text));

    expect(tell(world, turnEnd).text).toMatch(/person says: Use cents\.[^]*And euros\./);
    expect(tell(world, turnEnd).text).not.toContain('cents');
  });
});

test('a card still asks for approval when its reviewer, who was once given a permission, has gone', () => {
  const workflow = workflowOf(DEFAULT_WORKFLOW.replace('name: Done', 'name: Done\n    needs_approval: true'));
  const world = new World({ workflow, manual: false, fields: { story: STORY, plan: PLAN } });
  for (const to of ['todo', 'dev']) world.submit(person, moveCard({ to }));
  world.commit('green');
  world.edit(person, { report: REPORT });
  world.submit(person, moveCard({ to: 'review' }));
  world.endCheck(world.beginCheck(), 'pass');
  start(world);
  const reviewer = actor(world.card.run.id, 'run');
  tell(world, askPermission, 'Run curl');
  world.submit(person, answerQuestion('allow'));
  start(world);

  world.edit(reviewer, { review: APPROVAL });
  world.submit(reviewer, moveCard({ to: 'done' }));
  tell(world, turnEnd);

  expect(endings(world).at(-1)).toBe('paused');
  expect(world.card).toMatchObject({ run: null, attention: { reason: 'approval' } });
});

describe('the blocked-resolver', () => {
  test('leaves the card to a person, with its diagnosis, if it does not move it', () => {
    const world = running();
    block(world);
    expect(world.card).toMatchObject({ attention: null, run: { specialist: 'blocked-resolver' } });
    start(world);
    tell(world, turnEnd, 'The registry is down.');

    expect(world.card.attention).toMatchObject({
      reason: 'blocked',
      message: expect.stringMatching(/Stuck[^]*registry/),
    });
    expect(world.submit(person, retryCard).code).toBe('conflict');
  });

  test("is not started by a person's block", () => {
    const world = running();
    world.submit(person, moveCard({ to: 'blocked', reason: 'Wait.' }));

    expect(world.card).toMatchObject({ run: null, attention: { reason: 'blocked' } });
  });

  test('does not send a card round for ever', () => {
    const world = queued({ supervision: { send_backs: 2 } });
    while (world.card.run) {
      start(world);
      const to = world.card.lane === 'blocked' ? 'backlog' : 'blocked';
      world.submit(actor(world.card.run.id, 'run'), moveCard({ to, reason: 'Again.' }));
    }

    expect(world.card).toMatchObject({ lane: 'blocked', runCount: 5, attention: { reason: 'blocked' } });
  });
});

test('whatever befalls its runs, a card has a run or says why it waits, and with no person it comes to rest', () => {
  const over = (scope) => ({ scope, measure: 'usd', message: 'Too much.' });
  const failures = ['crashed', 'stalled', 'looping', 'provider_error', 'not_installed', 'machine_fault'];
  const capped = [
    ...failures.map((kind) => (world) => tell(world, failRun, { kind, cause: '' })),
    (world) => tell(world, interruptRun, 'died'),
    (world) => tell(world, exceedBudget, over('run')),
    (world) => tell(world, turnEnd, '', { denial: 'No.' }),
    (world) => tell(world, turnEnd, 'Done.'),
    (world) => {
      const to = world.card.lane === 'blocked' ? 'backlog' : 'blocked';
      world.submit(actor(world.card.run.id, 'run'), moveCard({ to, reason: 'Over to you.' }));
    },
  ];
  const others = [
    (world) => tell(world, hitUsageLimit, ''),
    (world) => tell(world, exceedBudget, over('day')),
    (world) => tell(world, interruptRun, 'stopped'),
    (world) => world.submit(person, stopCard),
  ];
  const steps = (choices) => fc.array(fc.constantFrom(...choices), { minLength: 1, maxLength: 40 });

  const property = fc.property(steps([...capped, ...others]), steps(capped), (day, night) => {
    const world = queued({ fallback: 'spare' });
    const take = (step) => {
      start(world);
      if (world.card.run) step(world);
      expect(world.card.run ?? world.card.attention).not.toBeNull();
    };
    for (const step of day) {
      if (world.card.run) take(step);
      else world.submit(person, retryCard);
    }
    for (let count = 0; world.card.run; count++) {
      expect(count).toBeLessThan(1000);
      take(night[count % night.length]);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test.each([
  ['aaaa', true],
  ['xabababab', true],
  ['abcabcabcabc', true],
  ['aaa', false],
  ['aaaab', false],
  ['axayazaw', false],
])('the calls %s end in a loop of four: %s', (calls, expected) => {
  expect(endsInLoop([...calls], 4)).toBe(expected);
});

test('a change to the settings merges mappings, replaces lists, and takes a null away', () => {
  expect(patched({ a: { b: 1, c: 2 }, list: [1], gone: 1 }, { a: { b: null, d: 3 }, list: [2], gone: null })).toEqual({
    a: { c: 2, d: 3 },
    list: [2],
  });
});
