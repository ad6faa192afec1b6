import { must, TestBoard } from '../support/board.js';
import { BROKEN_CHANGE, commit, fitnessFile, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { APPROVAL, DEFAULT_WORKFLOW, PLAN, STORY, workflowWithDevLimit } from '../support/sample.js';
import { DILIGENT, isFinished, needsPerson } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

let sluice, board;
beforeAll(async () => {
  sluice = await Sluice.start();
  board = await TestBoard.create(sluice);
});
afterAll(() => sluice.remove());

/** With this plan, no criterion goes from red to green. */
const UNPROVEN = { verify: [] };

describe('approval', () => {
  test('is given by a person, and by nobody else', async () => {
    const { id, commit: head } = await board.cardReviewed({ plan: UNPROVEN });
    const { unmet } = await board.reviewer.move(id, 'done');
    expect(unmet).toMatchObject([{ gate: 'approval', message: expect.stringContaining('No criterion went from red') }]);

    for (const other of [board.reviewer, await board.client('ci'), await board.client('viewer')]) {
      expect(await other.steer('approve', id)).toBeRefusedBy('approval');
    }
    expect(await board.reviewer.move(id, 'done')).toBeRefusedBy('approval', 'missing');

    const approved = await sluice.cli('card', 'approve', id, '--json');
    expect(approved).toMatchObject({ code: 0, json: { id, lane: 'review', attention: null } });
    expect(await board.reviewer.move(id, 'done')).toMatchObject({ outcome: 'moved' });
    expect((await sluice.owner.evidence(id)).at(-1)).toMatchObject({ kind: 'approval', commit: head });
  });

  test('does not survive a new commit', async () => {
    const { id, worktree } = await board.cardReviewed({ plan: UNPROVEN });
    await must(board.person.steer('approve', id));
    commit(worktree, { 'src/discount.js': `${GOOD_CHANGE['src/discount.js']}// And more.\n` });

    expect(await board.person.move(id, 'done')).toBeRefusedBy('approval', 'stale');
  });

  test('is not given to a commit that the person was not asked about', async () => {
    const { id, worktree, commit: asked } = await board.cardReviewed({ plan: UNPROVEN });
    await board.reviewer.move(id, 'done');
    const slipped = commit(worktree, BROKEN_CHANGE);

    expect((await board.person.steer('approve', id)).error.code).toBe('conflict');
    expect((await sluice.cli('card', 'approve', id, '--commit', asked)).code).toBe(1);
    expect((await sluice.cli('card', 'approve', id, '--commit', slipped.slice(0, 7))).code).toBe(0);
  });

  test('opens no other gate, and is not asked for while another is unmet', async () => {
    const { id } = await board.cardInReview(GOOD_CHANGE, UNPROVEN);
    await board.person.move(id, 'done');
    expect((await board.person.get(id)).attention).toBeNull();

    await must(board.person.steer('approve', id));
    expect((await board.person.move(id, 'done')).unmet).toMatchObject([{ gate: 'review' }]);
  });

  test('that a lane asks for holds no run, and sets the card going by itself', async () => {
    const workflowYaml = DEFAULT_WORKFLOW.replace('name: Done', 'name: Done\n    needs_approval: true');
    const own = await TestBoard.create(sluice, { workflowYaml, script: DILIGENT });
    const id = await own.card({ story: STORY, plan: PLAN });
    const waiting = await sluice.until(id, (card) => needsPerson(card) && card.runs.at(-1).state === 'paused');
    expect(waiting.attention).toEqual({ reason: 'approval', message: expect.stringContaining('Done asks for it') });

    await must(own.person.steer('approve', id));
    const { runs } = await sluice.until(id, isFinished);
    expect(runs.map(({ specialist }) => specialist)).toEqual(['dev-executor', 'review-guard', 'done-reporter']);
  });
});

describe('a waiver', () => {
  const STRAYING = { ...GOOD_CHANGE, 'stray.txt': '' };

  test("is an admin's, has a reason, and opens one gate for one card, on the record", async () => {
    const [card, other] = [await board.cardBuilt(STRAYING), await board.cardBuilt(STRAYING)];
    for (const lesser of [board.person, board.builder]) {
      expect((await lesser.waive(card.id, 'scope')).error.code).toBe('forbidden');
    }
    expect((await sluice.owner.waive(card.id, 'scope', { reason: ' ' })).error.code).toBe('invalid');
    expect((await sluice.owner.waive(card.id, 'transition')).error.code).toBe('invalid');

    const { json } = await sluice.cli('card', 'waive', card.id, 'Scope', '--reason', 'A generated file.', '--json');
    expect(json.gates).toContainEqual(expect.objectContaining({ gate: 'scope', state: 'waived' }));
    expect(await board.builder.move(other.id, 'review')).toBeRefusedBy('scope');
    await must(board.builder.move(card.id, 'review'));
    expect(await board.person.move(card.id, 'done')).toBeRefusedBy('review');

    const history = (await sluice.owner.history(card.id)).map(({ text }) => text).join('\n');
    expect(history).toContain('waived the gate scope. Reason: A generated file.');
    expect(history).toContain('through committed, report, scope (waived), fitness, criteria');
  });

  test('can be revoked', async () => {
    const { id } = await board.cardBuilt(STRAYING);
    await must(sluice.owner.waive(id, 'scope'));

    expect((await sluice.cli('card', 'waive', id, 'scope', '--revoke')).code).toBe(0);
    expect(await board.builder.move(id, 'review')).toBeRefusedBy('scope');
  });

  test('of one metric leaves the others in force', async () => {
    const fitness = fitnessFile(UNIT_TESTS, { name: 'Audit', command: '! test -e src/discount.js', hard_gate: true });
    const own = await TestBoard.create(sluice, { files: { ...SHOP, 'fitness/tests.md': fitness } });
    const { id, worktree } = await own.cardBuilt(BROKEN_CHANGE);
    expect((await sluice.owner.waive(id, 'audti', { isMetric: true })).error.message).toContain('unit_tests, Audit');
    await must(sluice.owner.waive(id, 'audit', { isMetric: true }));
    expect(await own.builder.move(id, 'review')).toBeRefusedBy('fitness', 'failed');

    commit(worktree, GOOD_CHANGE);
    await must(own.builder.move(id, 'review'));
    await must(own.reviewer.claim(id));
    await must(own.reviewer.update(id, { review: APPROVAL }));
    await sluice.cli('card', 'waive', id, '--metric', 'audit', '--revoke');
    expect(await own.reviewer.move(id, 'done')).toBeRefusedBy('fitness', 'failed');
  });

  test('of wip lets one card into a full lane', async () => {
    const own = await TestBoard.create(sluice, { workflowYaml: workflowWithDevLimit(1) });
    await own.cardInDev();
    const id = await own.cardInTodo();
    await must(sluice.owner.waive(id, 'wip'));

    expect(await own.person.move(id, 'dev')).toMatchObject({ outcome: 'moved' });
  });
});
