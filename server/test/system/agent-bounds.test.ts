import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { GraphqlClient, McpClient } from '../support/clients.js';
import { Latch } from '../support/latch.js';
import { untilNoneNames } from '../support/processes.js';
import { APPROVAL, REPORT, STORY } from '../support/sample.js';
import { move, needsPerson, READY, scene, update } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start({ GITHUB_TOKEN: 'not-for-agents', DATABASE_URL: 'the-users-own' })));
afterAll(() => sluice.remove());

const isBlocked = ({ lane }) => lane === 'blocked';

describe('a run in Dev', () => {
  let board, id, environment, mcp, graphql;
  beforeAll(async () => {
    const latch = await Latch.create();
    const dump = join(sluice.shared, 'environment');
    board = await TestBoard.create(sluice, {
      script: [scene('dev', [{ run: `env | tee ${dump}` }, { run: latch.command }])],
    });
    id = await board.card(READY);
    await latch.reached();
    environment = readFileSync(dump, 'utf8');
    const token = /^SLUICE_TOKEN=(.*)$/m.exec(environment)[1];
    [mcp, graphql] = [new McpClient(sluice.url, token), new GraphqlClient(sluice.url, token)];
  });

  test("sees only the allowed part of the server's environment", () => {
    expect(environment).toContain('PATH=');
    expect(environment).not.toMatch(/GITHUB_TOKEN|DATABASE_URL|SLUICE_HOME/);
  });

  test('is shown its own tools, with its own section and no cardId', async () => {
    const { tools } = await (await mcp.connected()).listTools();

    expect(tools.map(({ name }) => name)).toEqual([
      'get_card',
      'update_card',
      'attach_artifact',
      'propose_lesson',
      'check_gates',
      'ask_person',
      'message_card',
      'move_card',
    ]);
    expect(Object.keys(tools[1].inputSchema.properties)).toEqual(['report', 'comment']);
    expect((await mcp.get()).id).toBe(id);
  });

  test.each(['mcp', 'graphql'])('reaches one card and one section, through %s', async (via) => {
    const run = { mcp, graphql }[via];
    const other = await (await TestBoard.create(sluice)).card();

    expect((await run.update(id, { report: REPORT })).report).toEqual(REPORT);
    expect(await run.update(id, { story: STORY })).toBeRefusedBy('story');
    expect(await run.update(id, { review: APPROVAL })).toBeRefusedBy('review');
    const others = [
      run.update(id, { title: 'Mine' }),
      run.get(other),
      run.search(board.key),
      run.create(board.key, { title: 'x' }),
      run.claim(id),
    ];
    expect((await Promise.all(others)).map(({ error }) => error.code)).toEqual(Array(5).fill('forbidden'));
  });

  test("is not made the owner by the CLI, and cannot take a person's steps", async () => {
    const env = { SLUICE_TOKEN: graphql.token };
    const commands = [
      ['token', 'create', 'me', '--role', 'admin'],
      ['login'],
      ['card', 'answer', id, 'allow'],
      ['card', 'retry', id],
    ];
    for (const command of commands)
      expect((await sluice.cli(...command, '--json', { env })).json.error.code).toBe('forbidden');
  });

  test('has its token masked in its transcript, and the token dies with it', async () => {
    const { runs } = await must(board.person.steer('stop', id));
    await untilNoneNames(join(sluice.folder, `${board.key.toLowerCase()}.yaml`));

    const transcript = JSON.stringify(await sluice.owner.transcript(runs[0].id));
    expect(transcript).toContain('SLUICE_TOKEN=[secret]');
    expect(transcript).not.toContain(graphql.token);
    expect((await mcp.update(id, { report: REPORT })).error.code).toBe('unauthenticated');
    expect((await graphql.get(id)).error.code).toBe('unauthenticated');
  });
});

describe('permission requests', () => {
  const boardThatDoes = (steps, settings) =>
    TestBoard.create(sluice, {
      executor: 'host',
      script: [scene('backlog', [...steps, move('blocked', 'Over.')])],
      ...settings,
    });

  test("for Sluice's own tools and for edits in the worktree reach no person", async () => {
    const board = await boardThatDoes([
      { ...update({ story: STORY }), ask: true },
      { write: 'src/new/a.js', text: 'a', ask: true },
    ]);
    const card = await sluice.until(await board.card(), needsPerson);

    expect(card).toMatchObject({ lane: 'blocked', story: STORY });
    expect(existsSync(join((await board.person.claim(card.id)).worktree, 'src/new/a.js'))).toBe(true);
  });

  test('for anything else wait for a person, whose answer holds for that one request', async () => {
    const [allowed, denied] = ['allowed', 'denied'].map((name) => join(sluice.shared, name));
    const board = await boardThatDoes([
      { run: `touch ${allowed}`, ask: true },
      { write: denied, text: 'x', ask: true },
    ]);
    const id = await board.card();

    const first = await sluice.until(id, needsPerson);
    expect(first.attention).toEqual({ reason: 'permission', message: `touch ${allowed}` });
    expect(existsSync(allowed)).toBe(false);
    expect((await board.builder.answer(id, 'allow')).error.code).toBe('forbidden');
    expect((await board.person.answer(id, 'perhaps')).error.code).toBe('invalid');
    expect((await sluice.cli('card', 'answer', id, 'Allow')).code).toBe(0);

    await sluice.until(id, ({ question }) => question && question.id !== first.question.id);
    expect((await board.person.answer(id, 'allow', first.question.id)).error.code).toBe('conflict');
    await must(board.person.answer(id, 'deny'));
    await sluice.until(id, isBlocked);
    expect([allowed, denied].map(existsSync)).toEqual([true, false]);
  });

  test('once answered, wait for a slot again', async () => {
    const latch = await Latch.create();
    const board = await boardThatDoes([{ run: latch.command, ask: true }], { maxRuns: 1 });
    const [first, second] = [await board.card(), await board.card()];
    for (const id of [first, second]) await sluice.until(id, needsPerson);
    await must(board.person.answer(first, 'allow'));
    await latch.reached();
    await must(board.person.answer(second, 'allow'));

    // By the time that a later card's job has run, so has the job that the answer sent.
    await sluice.until(await board.card(), ({ runs }) => runs.length > 0);
    expect((await board.person.get(second)).activity).toContain('waits for a run slot');
    expect(latch.arrivals).toHaveLength(1);
    latch.open();
    await sluice.until(second, isBlocked);
  });

  test('hold no run slot, and are cleared by a stop', async () => {
    const board = await boardThatDoes([{ run: 'true', ask: true }], { maxRuns: 1 });
    const ids = [await board.card(), await board.card()];
    for (const id of ids) await sluice.until(id, needsPerson);

    for (const id of ids) {
      expect(await board.person.steer('stop', id)).toMatchObject({ question: null, attention: { reason: 'stopped' } });
      expect((await board.person.answer(id, 'allow')).error.code).toBe('conflict');
    }
  });
});
