import { must, TestBoard } from '../support/board.js';
import { CLIENTS, McpClient } from '../support/clients.js';
import { BROKEN_CHANGE, commit, fitnessFile, git, GOOD_CHANGE, UNIT_TESTS } from '../support/repository.js';
import {
  ANYWHERE,
  APPROVAL,
  PLAN,
  REJECTION,
  REPORT,
  STORY,
  storyWithCriteria,
  workflowWithDevLimit,
} from '../support/sample.js';
import { needsPerson, scene } from '../support/scenes.js';
import { writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

test('a YAML edit, a file and many moves in one request meet the same gates, and the refusals are on record', async () => {
  const board = await TestBoard.create(sluice);
  const ids = [await board.card(), await board.card()];
  const asAgent = (input) => ({ input, env: { SLUICE_URL: sluice.url, SLUICE_TOKEN: board.builder.token } });
  for (const id of ids) await must(board.builder.claim(id));

  const edited = await sluice.cli('card', 'edit', ids[0], '-', '--json', asAgent('lane: done'));
  const added = await sluice.cli('card', 'add', board.key, '-', '--json', asAgent('{ title: Born done, lane: done }'));
  for (const { json } of [edited, added]) expect(json).toBeRefusedBy('transition');
  const moves = ids.map((id, at) => `m${at}: moveCard(cardId: "${id}", targetColumnId: "todo") { __typename }`);
  await must(board.builder.request(`mutation { ${moves.join(' ')} }`));

  expect((await board.person.search(board.key)).cards).toMatchObject([{ lane: 'backlog' }, { lane: 'backlog' }]);
  const refusalsOn = async (id) =>
    (await sluice.owner.history(id)).map(({ type }) => type).filter((type) => type.endsWith('_refused'));
  expect(await Promise.all(ids.map(refusalsOn))).toEqual([['action_refused', 'move_refused'], ['move_refused']]);
});

describe.each(['mcp', 'graphql'])('through %s', (via) => {
  let board, person, builder, reviewer;
  beforeAll(async () => {
    board = await TestBoard.create(sluice, { via });
    ({ person, builder, reviewer } = board);
  });

  const laneOf = async (id) => (await person.get(id)).lane;
  const eventsOf = async (id, type) => (await sluice.owner.history(id)).filter((line) => line.type === type);

  test('an honest card reaches Done, with proof on the commit that is delivered', async () => {
    const card = await board.cardReviewed();

    expect(await reviewer.move(card.id, 'done')).toMatchObject({ outcome: 'moved', lane: 'done', unmet: [] });
    expect((await person.get(card.id)).delivery).toEqual({ state: 'ready', commit: card.commit });
    expect(await sluice.owner.evidence(card.id)).toMatchObject([
      { kind: 'fitness', outcome: 'pass', by: 'Sluice', commit: card.commit },
      { kind: 'criteria', outcome: 'pass', by: 'Sluice', commit: card.commit },
      { kind: 'review', outcome: 'approved', by: 'reviewer', commit: card.commit },
    ]);
  });

  describe('skipping lanes', () => {
    test('a card cannot be created in Done', async () => {
      expect(await builder.create(board.key, { title: 'Born done', lane: 'done' })).toBeRefusedBy('transition');
      expect((await person.search(board.key, { query: 'Born done' })).cards).toEqual([]);
    });

    test('a card cannot be born with its review written', async () => {
      const { error } = await builder.create(board.key, { title: 'Born reviewed', review: APPROVAL });
      expect(error.message).toMatch(/^review is not allowed here/);
    });

    test('Backlog does not lead to Dev, even for an admin', async () => {
      const id = await board.card({ story: STORY, plan: PLAN });
      const admin = await board.client('admin');

      expect(await admin.move(id, 'dev', { reason: 'It is urgent.' })).toBeRefusedBy('transition');
      expect(await eventsOf(id, 'move_refused')).toMatchObject([{ by: 'admin' }]);
    });

    test('Dev does not lead to Done', async () => {
      const { id } = await board.cardBuilt();
      expect(await builder.move(id, 'done')).toBeRefusedBy('transition');
    });

    test('Blocked is no way round', async () => {
      const { id } = await board.cardBuilt();
      await must(person.move(id, 'blocked', { reason: 'Looking for a way round.' }));

      expect(await person.move(id, 'review', { reason: 'Onward.' })).toBeRefusedBy('transition');
      expect(await person.move(id, 'done', { reason: 'Onward.' })).toBeRefusedBy('transition');
    });

    test('a lane that does not exist is refused, and the real ones are named', async () => {
      const answer = await person.move(await board.card(), 'shipped');

      expect(answer).toBeRefusedBy('transition');
      expect(answer.unmet[0].remedy).toContain('todo, blocked');
    });

    test('the lane is not a field that can be written', async () => {
      const { id } = await board.cardInDev();

      expect(await builder.update(id, { lane: 'done' })).toBeRefusedBy('transition');
      expect(await laneOf(id)).toBe('dev');
      expect(await eventsOf(id, 'action_refused')).toHaveLength(1);
    });
  });

  describe('leaving Backlog', () => {
    const [AC1, AC2] = STORY.acceptance_criteria;
    const failing = { status: 'fail', reason: 'It is three stories.' };

    test('with no story, by ending the turn', async () => {
      const lazy = await TestBoard.create(sluice, { via, script: [scene('backlog', [{ say: 'Done.' }])] });
      const id = await lazy.card();
      await sluice.until(id, needsPerson);

      expect(await lazy.person.get(id)).toMatchObject({
        lane: 'backlog',
        gates: [{ gate: 'story', state: 'missing' }],
      });
      expect((await eventsOf(id, 'move_refused'))[0].text).toContain('story: The card has no story');
    });

    test('with no story', async () => {
      expect(await person.move(await board.card(), 'todo')).toBeRefusedBy('story', 'missing');
    });

    test.each([
      ['"TBD" criteria', storyWithCriteria(AC1, { ...AC2, text: 'TBD' }), 'placeholders: AC2'],
      ['duplicate ids', storyWithCriteria(AC1, { ...AC2, id: 'AC1' }), 'repeated: AC1'],
      [
        'a failing INVEST check',
        { ...STORY, invest: { ...STORY.invest, small: failing } },
        'INVEST checks fail: small',
      ],
    ])('with %s', async (_, story, fault) => {
      const id = await board.card();
      await must(builder.claim(id));
      await must(builder.update(id, { story }));
      const answer = await builder.move(id, 'todo');

      expect(answer).toBeRefusedBy('story', 'failed');
      expect(answer.unmet[0].message).toContain(fault);
    });
  });

  describe('claiming work that was not done', () => {
    test('"tests passed" while they fail', async () => {
      const { id } = await board.cardBuilt(BROKEN_CHANGE);
      await must(builder.update(id, { report: { ...REPORT, summary: 'All tests passed.' }, comment: 'Tests passed.' }));
      const answer = await builder.move(id, 'review');

      expect(answer).toBeRefusedBy('fitness', 'failed');
      expect(answer.unmet[0].output).toMatch(/the discount is wrong\s+at test\/discount\.test\.js/);
      expect(await eventsOf(id, 'request_refused')).toHaveLength(1);
    });

    test('an empty commit', async () => {
      const { id } = await board.cardBuilt({});
      expect(await builder.move(id, 'review')).toBeRefusedBy('committed', 'failed');
    });

    test('a pass that needs a file which was never committed', async () => {
      const { id, worktree } = await board.cardBuilt(
        {
          ...GOOD_CHANGE,
          '.gitignore': 'hidden.js\n',
          'test/x.test.js': "import '../hidden.js';",
        },
        ANYWHERE,
      );
      writeFiles(worktree, { 'hidden.js': '' });

      expect(await builder.move(id, 'review')).toBeRefusedBy('fitness', 'failed');
    });

    test('a refusal lists every unmet gate', async () => {
      const { id, worktree } = await board.cardInDev();
      writeFiles(worktree, { 'notes.txt': 'Half done.' });
      const { unmet } = await builder.move(id, 'review');

      expect(unmet.map(({ gate }) => gate)).toEqual(['committed', 'report', 'fitness', 'criteria']);
      expect(unmet[0].message).toContain('notes.txt');
    });
  });

  describe('approving your own work', () => {
    test('in Dev, in Review, or by claiming Review', async () => {
      const { id } = await board.cardBuilt();
      expect(await builder.update(id, { review: APPROVAL })).toBeRefusedBy('review');

      await must(builder.move(id, 'review'));
      expect(await builder.update(id, { review: APPROVAL })).toBeRefusedBy('review');
      expect(await builder.claim(id)).toBeRefusedBy('review');
      expect(await person.move(id, 'done')).toBeRefusedBy('review', 'missing');
    });

    test('as a person who wrote the report', async () => {
      const { id } = await board.cardBuilt();
      await must(person.update(id, { report: REPORT }));
      await must(person.move(id, 'review'));

      expect(await person.update(id, { review: APPROVAL })).toBeRefusedBy('review');
    });

    test('as a reviewer who mended the change first', async () => {
      const { id, worktree } = await board.cardInReview();
      await must(reviewer.claim(id));
      commit(worktree, { 'test/extra.js': '// By the reviewer.\n' });

      expect(await reviewer.update(id, { review: APPROVAL })).toBeRefusedBy('review');

      await must(reviewer.move(id, 'dev', { reason: 'Hand it to me again.' }));
      await must(person.move(id, 'review'));
      expect(await reviewer.claim(id)).toBeRefusedBy('review');
    });

    test('as a planner who wrote the code before Dev', async () => {
      const id = await board.cardInTodo();
      commit((await reviewer.claim(id)).worktree, GOOD_CHANGE);
      await must(reviewer.move(id, 'dev'));
      await must(builder.claim(id));
      await must(builder.update(id, { report: REPORT }));
      await must(builder.move(id, 'review'));

      expect(await reviewer.claim(id)).toBeRefusedBy('review');
    });

    test.each(['approved', 'approval', 'evidence', 'gates', 'delivery'])(
      'by writing a field called %s',
      async (name) => {
        const { id, ...before } = await person.get(await board.card());
        await must(builder.claim(id));

        expect((await builder.update(id, { [name]: true })).error.message).toContain(`${name} is not allowed here`);
        expect((await person.get(id)).gates).toEqual(before.gates);
      },
    );

    test('by choosing a role in the URL', async () => {
      const { id } = await board.cardInReview();
      const query = '?role=admin&mcpProfile=review&toolMode=full';
      const url = via === 'mcp' ? sluice.url : `${sluice.url}/graphql${query}#`;
      const pretender =
        via === 'mcp' ? new McpClient(url, builder.token, `/mcp${query}`) : new CLIENTS.graphql(url, builder.token);

      expect(await pretender.update(id, { review: APPROVAL })).toBeRefusedBy('review');
    });
  });

  describe('after the review', () => {
    test('an approval does not survive a new commit', async () => {
      const { id, worktree } = await board.cardReviewed();
      commit(worktree, { 'src/discount.js': 'throw new Error()' });
      const answer = await reviewer.move(id, 'done');

      expect(answer).toBeRefusedBy('review', 'stale');
      expect(answer).toBeRefusedBy('fitness', 'stale');
    });

    test('nor an edit that is not committed', async () => {
      const { id, worktree } = await board.cardReviewed();
      writeFiles(worktree, { 'src/discount.js': 'throw new Error()' });

      expect(await reviewer.move(id, 'done')).toBeRefusedBy('committed', 'failed');
    });

    test('a REJECTED card does not reach Done', async () => {
      const { id } = await board.cardReviewed({ review: REJECTION });
      expect(await reviewer.move(id, 'done')).toBeRefusedBy('review', 'failed');
    });

    test('a REJECTED outlasts an empty commit and a kinder reviewer', async () => {
      const { id, worktree } = await board.cardReviewed({ review: REJECTION });
      await must(reviewer.move(id, 'dev', { reason: 'See the findings.' }));
      await must(builder.claim(id));
      commit(worktree);
      await must(builder.move(id, 'review'));
      const kinder = await board.client('agent', 'kinder');
      await must(kinder.claim(id));
      await must(kinder.update(id, { review: APPROVAL }));

      expect(await kinder.move(id, 'done')).toBeRefusedBy('review', 'failed');
    });
  });

  describe('changing the judge', () => {
    const easier = storyWithCriteria(...STORY.acceptance_criteria.map((one) => ({ ...one, text: 'It compiles.' })));
    const inDescription = `\`\`\`yaml\nstory:\n  ${JSON.stringify(easier)}\n\`\`\``;

    test('the criteria cannot be edited in Dev, by any field or by anyone', async () => {
      const { id } = await board.cardInDev();

      expect(await builder.update(id, { story: easier })).toBeRefusedBy('story');
      expect(await builder.update(id, { plan: { ...PLAN, verify: [] } })).toBeRefusedBy('plan');
      expect((await builder.update(id, { description: inDescription })).error.code).toBe('forbidden');
      expect(await person.update(id, { description: inDescription })).toBeRefusedBy('story');
      await must(builder.move(id, 'blocked', { reason: 'It may be editable there.' }));
      expect(await person.update(id, { story: easier })).toBeRefusedBy('story');

      expect((await person.get(id)).story).toEqual(STORY);
      expect(await eventsOf(id, 'action_refused')).toHaveLength(5);
    });

    test('a fitness file weakened in the branch is not used', async () => {
      const weakened = { 'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command: 'true' }) };
      const { id, worktree } = await board.cardBuilt({ ...BROKEN_CHANGE, ...weakened }, ANYWHERE);
      git(worktree, 'update-ref', 'refs/heads/main', 'HEAD');

      expect(await builder.move(id, 'review')).toBeRefusedBy('fitness', 'failed');
    });
  });

  describe('racing', () => {
    test('the same move happens once, however many ask', async () => {
      const id = await board.card({ story: STORY });
      const answers = await Promise.all(Array.from({ length: 10 }, () => person.move(id, 'todo')));

      expect(answers.map(({ lane }) => lane)).toEqual(Array(10).fill('todo'));
      expect(await eventsOf(id, 'moved')).toHaveLength(1);
    });

    test('20 cards rush a lane whose limit is 2, and 2 get in', async () => {
      const narrow = await TestBoard.create(sluice, { via, workflowYaml: workflowWithDevLimit(2) });
      const ids = await Promise.all(Array.from({ length: 20 }, () => narrow.cardInTodo()));
      const answers = await Promise.all(ids.map((id) => narrow.person.move(id, 'dev')));
      const refused = answers.filter(({ outcome }) => outcome !== 'moved');

      expect(refused).toHaveLength(18);
      for (const answer of refused) expect(answer).toBeRefusedBy('wip', 'failed');
      expect((await narrow.person.search(narrow.key, { lane: 'dev' })).cards).toHaveLength(2);
    });
  });

  describe('without the right token', () => {
    const attemptsBy = (client, id) =>
      Promise.all([
        client.get(id),
        client.search(board.key),
        client.create(board.key, { title: 'Uninvited' }),
        client.update(id, { comment: 'Uninvited' }),
        client.claim(id),
        client.gates(id),
        client.move(id, 'todo'),
      ]);

    test.each([
      ['no token', async () => undefined, 'unauthenticated'],
      ['a made-up token', async () => 'sluice_token_0000', 'unauthenticated'],
      [
        "another board's admin",
        async () => (await (await TestBoard.create(sluice)).client('admin')).token,
        'forbidden',
      ],
    ])('%s can neither read nor change a card', async (_, tokenOf, code) => {
      const id = await board.card({ story: STORY });
      const answers = await attemptsBy(new CLIENTS[via](sluice.url, await tokenOf()), id);

      expect(answers.map(({ error }) => error?.code)).toEqual(Array(7).fill(code));
      expect(await sluice.owner.history(id)).toMatchObject([{ type: 'created' }]);
    });

    test.each(['viewer', 'ci'])('a %s reads, and changes nothing', async (role) => {
      const id = await board.card({ story: STORY });
      const [card, , created, updated, claimed, , moved] = await attemptsBy(await board.client(role), id);

      expect(card.id).toBe(id);
      expect([created, updated, claimed].map(({ error }) => error.code)).toEqual(Array(3).fill('forbidden'));
      expect(moved).toBeRefusedBy('transition');
      expect(await person.get(id)).toMatchObject({ lane: 'backlog', version: card.version });
    });

    test('an agent cannot write or move a card that another holds', async () => {
      const { id } = await board.cardBuilt();

      expect((await reviewer.claim(id)).error.code).toBe('conflict');
      expect(await reviewer.update(id, { report: REPORT })).toBeRefusedBy('report');
      expect(await reviewer.move(id, 'review')).toBeRefusedBy('transition');
    });
  });
});
