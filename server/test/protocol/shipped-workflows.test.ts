import { readdirSync, readFileSync } from 'node:fs';
import { describeTool } from '../../src/api/mcp/tools.js';
import { SYSTEM } from '../../src/protocol/actor.js';
import { briefFor } from '../../src/protocol/brief.js';
import { advanceCard } from '../../src/protocol/commands/advance.command.js';
import { settleRequest } from '../../src/protocol/commands/check.command.js';
import { publishCard, reportEarlyFault } from '../../src/protocol/commands/early-publish.command.js';
import { moveCard } from '../../src/protocol/commands/move.command.js';
import { recordPublication, tendOrder } from '../../src/protocol/commands/publish.command.js';
import { messageRun, retryCard, stopCard } from '../../src/protocol/commands/steer.command.js';
import { GATES } from '../../src/protocol/gates/gates.js';
import { changeNamedBy } from '../../src/protocol/named-change.js';
import { choreOf } from '../../src/protocol/publishing.js';
import { workflowOf } from '../support/catalog.js';
import { actor, slotFor, World } from './world.js';

const FOLDER = new URL('../../../specialists/workflows/', import.meta.url);
const shipped = (name) => workflowOf(readFileSync(new URL(name, FOLDER), 'utf8'));
const person = actor('person', 'member');

test.each(readdirSync(FOLDER))('%s keeps each brief under 4 KB, and each list of tools under 6 KB', (name) => {
  const workflow = shipped(name);
  const workplace = {
    branch: 'sluice/T-1',
    baseBranch: 'main',
    baseCommit: 'a'.repeat(40),
    checks: ['npm test'],
    comments: [],
  };
  const born = { ...new World({ workflow }).card, fetched: { name: 'pull request #1', commit: 'b'.repeat(40) } };
  for (const { id, specialist } of workflow.lanes.filter((lane) => lane.specialist)) {
    const tools = specialist.tools.map((tool) => describeTool(tool, specialist, workflow));
    expect(Buffer.byteLength(briefFor({ ...born, lane: id }, workflow, workplace))).toBeLessThan(4000);
    expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThan(6000);
  }
});

test.each([
  ['Review #12', 'pull request #12'],
  ['PR 12, again', 'pull request #12'],
  ['Fixes #3: https://git.example.com/a/b/-/merge_requests/12/diffs', 'pull request #12'],
  ['For #3.\r\nBRANCH: `fix/中文-1.2`.', 'the branch fix/中文-1.2'],
  ['branch: --upload-pack=x', undefined],
  ['See https://example.com/#12, &#12; and a branch office', undefined],
])('%j names %s', (title, name) => {
  expect(changeNamedBy({ title, description: '' })?.name).toBe(name);
});

const work = (...paths) => ({ state: 'found', commit: 'c1', files: paths.map((path) => ({ path })) });

test.each(['requirements.txt', 'docs/page.mdx', 'docs/fitness/tests.md', '.sluice/notes.md'])(
  '%s is no document',
  (path) => {
    const { message } = GATES.documents.judge({ from: {}, facts: { work: work('docs/A.MD', path) } });
    expect(message).toBe(`Not documents: ${path}.`);
  },
);

test.each(['documents', 'findings', 'published'])('%s stays shut when git fails', (gate) => {
  const judged = GATES[gate].judge({ facts: { work: { state: 'fault', message: 'git failed' } } });
  expect(judged).toMatchObject({ state: 'missing', message: expect.stringContaining('fault of the machine') });
});

test("published stays shut when the board's way of delivering is unknown", () => {
  const judged = GATES.published.judge({ card: {}, facts: { work: work('a.js') } });
  expect(judged).toMatchObject({ state: 'missing', message: expect.stringContaining('fault of the machine') });
});

describe('a lane with no specialist', () => {
  const flowWith = (keys, last = 'entry: [committed]') =>
    workflowOf(`id: own\nlanes: [{id: dev, exit: [report]}, {id: second, ${keys}}, {id: done, ${last}}]`);
  const messageIn = (workflow) => {
    const world = new World({ workflow });
    world.card = { ...world.card, lane: 'second' };
    world.submit(person, messageRun('Round half up.'));
    return world.card.lane;
  };

  test('is one where code is written if its way out judges code, unless a person reviews there', () => {
    expect(flowWith('exit: [fitness]').lane('second').builds).toBe(true);
    expect(flowWith('name: Polish').lane('second').builds).toBe(true);
    expect(flowWith('person_reviews: true').lane('second').builds).toBe(false);
  });

  test('is left at a message only where a person reviews', () => {
    expect(messageIn(flowWith('name: Staging', 'name: Done'))).toBe('second');
    expect(messageIn(flowWith('person_reviews: true'))).toBe('dev');
  });

  test.each([
    '{id: a, person_reviews: true}, {id: b, exit: [report]}, {id: c}',
    '{id: a, exit: [report]}, {id: b, person_reviews: true, specialist: review-guard}, {id: c}',
    '{id: a, exit: [report]}, {id: b, person_reviews: true}',
  ])('person_reviews is refused in %s', (lanes) => {
    expect(workflowOf(`id: own\nlanes: [${lanes}]`).message).toContain('person_reviews needs a lane');
  });

  test('asks a person when an agent sends a card back to it, and a retry goes on', () => {
    const world = new World({ workflow: shipped('kanban.yaml'), manual: false });
    world.submit(SYSTEM, advanceCard);
    const { id, holder } = world.card.run;
    world.submit(SYSTEM, slotFor(id));
    world.submit(
      { ...actor(holder.id, 'run'), cardId: world.card.id },
      moveCard({ to: 'backlog', reason: 'Unclear.' }),
    );
    expect(world.card).toMatchObject({ lane: 'backlog', attention: { message: expect.stringContaining('Unclear.') } });

    world.submit(person, retryCard);
    world.submit(SYSTEM, advanceCard);
    expect(world.card.lane).toBe('in-progress');
  });

  test('says why a card cannot skip it', () => {
    const workflow = workflowOf('id: own\nlanes: [{id: a, skip_when_met: true, exit: [documents]}, {id: b}]');
    const world = new World({ workflow, manual: false });
    world.commit('green');
    world.submit(SYSTEM, advanceCard);
    expect(world.card.attention.message).toBe(
      'documents: Not documents: src/discount.js. Mend that, and retry the card.',
    );
  });
});

const nitpick = { kind: 'nitpick', file: './a.js', line: 3, text: 'Name the unit.' };

test.each([
  [{ verdict: 'APPROVED', findings: [nitpick] }, 'with 1 finding'],
  [{ verdict: 'APPROVED', criteria: [{ id: 'rounds', met: true, note: 'Traced 0.5.' }] }, 'with 0 findings'],
  [{ verdict: 'APPROVED' }, 'no note'],
  [{ verdict: 'REJECTED' }, 'has no finding'],
  [{ verdict: 'APPROVED', findings: [{ ...nitpick, kind: 'bug' }] }, 'with a bug'],
  [{ verdict: 'APPROVED', findings: [{ ...nitpick, line: undefined }] }, 'needs a file and a line'],
  [{ verdict: 'APPROVED', findings: [{ ...nitpick, file: 'b.js' }] }, 'does not exist'],
  [{ verdict: 'APPROVED', findings: [{ ...nitpick, text: 'TBD' }] }, 'placeholder'],
])('findings judges %j: %s', (review, said) => {
  const facts = { work: work('a.js'), evidence: [{ kind: 'review', commit: 'c1', by: person }] };
  const judge = (more) => GATES.findings.judge({ card: { sections: { review } }, facts: { ...facts, ...more } });

  const state = /^with \d/.test(said) ? 'met' : 'failed';
  expect(judge({ lineCounts: new Map([['a.js', 3]]) })).toMatchObject({
    state,
    message: expect.stringContaining(said),
  });
  expect(judge().message).toContain('fault of the machine');
});

describe('publishing before the last lane', () => {
  const FLOW = `id: early
lanes: [{id: work, skip_when_met: true, exit: [committed, published]}, {id: done}, {id: blocked, holding: true}]`;

  function worldAtGate(publishesUnasked) {
    const world = new World({
      workflow: workflowOf(FLOW),
      manual: false,
      settings: { delivery: { by: 'pull_request' } },
    });
    const facts = world.facts.bind(world);
    const forge = () => ({ byRequest: world.board.settings.delivery.by === 'pull_request', publishesUnasked });
    world.facts = (needs) => ({ ...facts(needs), ...(needs.forge && { forge: forge() }) });
    world.commit('green');
    world.submit(SYSTEM, advanceCard);
    return world;
  }
  const settle = (world) => world.submit(SYSTEM, settleRequest(world.card.request.id, []));
  const chore = ({ card, board }) => choreOf(card, board, 0)?.do;

  test("waits for a person's word, which is of one commit, and a stop takes the order back", () => {
    const world = worldAtGate(false);
    expect([world.card.attention.reason, chore(world)]).toEqual(['publish', undefined]);
    world.commit('other');
    expect(world.submit(person, publishCard()).message).toContain('is at c2');
    world.submit(person, moveCard({ to: 'done' }));
    expect(world.card.request).toBeNull();

    world.submit(person, publishCard());
    settle(world);
    expect(chore(world)).toBe('publish');
    world.submit(person, stopCard);
    expect(chore(world)).toBeUndefined();
    world.submit(person, retryCard);
    world.submit(person, moveCard({ to: 'done' }));
    expect([world.card.attention?.reason, world.card.request]).toEqual(['publish', null]);
  });

  test('forgets that word when the card is blocked', () => {
    const world = worldAtGate(false);
    world.submit(person, publishCard());
    for (const to of ['blocked', 'work']) world.submit(person, moveCard({ to, reason: 'Not yet.' }));
    world.submit(person, moveCard({ to: 'done' }));
    expect([world.card.attention?.reason, world.card.request]).toEqual(['publish', null]);
  });

  test('goes on once the request is open, or the board no longer delivers by one', () => {
    const [published, turned] = [worldAtGate(true), worldAtGate(true)];
    for (const world of [published, turned]) settle(world);
    published.submit(SYSTEM, recordPublication({ number: 1, url: '', commit: 'c1', described: '' }));
    turned.board.settings = { delivery: { by: 'push' } };
    turned.submit(SYSTEM, tendOrder);

    for (const world of [published, turned]) settle(world);
    expect([published.card.lane, turned.card.lane]).toEqual(['done', 'done']);
  });

  test('asks a person after seven failures, of which a rate limit is none', () => {
    const world = worldAtGate(true);
    settle(world);
    const fail = (more) => world.submit(SYSTEM, reportEarlyFault(world.card.request.id, { cause: 'Down.', ...more }));
    for (let count = 0; count < 6; count++) fail();
    fail({ limitedUntil: 99 });
    expect(world.card.request.publishing).toMatchObject({ tries: 6, until: 99 });

    fail();
    expect(world.card).toMatchObject({ request: null, attention: { message: expect.stringContaining('7 times') } });
  });
});
