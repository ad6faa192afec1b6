import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { Latch } from '../support/latch.js';
import { BROKEN_CHANGE, commit, git } from '../support/repository.js';
import { PLAN, REJECTION, STORY } from '../support/sample.js';
import { scene } from '../support/scenes.js';
import { writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let sluice;
beforeAll(async () => (sluice = await Sluice.start()));
afterAll(() => sluice.remove());

const LESSON = 'id state text paths cardId cause by';
const lessonsOn = ({ key }, client = sluice.owner) => client.request(`{ lessons(boardId: "${key}") { ${LESSON} } }`);

const change = (verb, { key }, args, client = sluice.owner) =>
  client.request(`mutation { ${verb}Lesson(boardId: "${key}", ${args}) {
    ... on Lesson { ${LESSON} } ... on Refusal { code message } } }`);

/** The server proposes just after it has saved the setback, and tells nobody. */
async function proposalsOn(board, count) {
  for (;;) {
    const proposed = (await lessonsOn(board)).filter(({ state }) => state === 'proposed');
    if (proposed.length >= count) return proposed;
  }
}

test('a rejection proposes a lesson, which reaches briefs on its paths only once a person has accepted it', async () => {
  const board = await TestBoard.create(sluice, { via: 'mcp' });
  const { key, builder, reviewer } = board;
  const briefOf = async (id) => (await must(builder.claim(id))).brief;
  const propose = (cardId, text, paths) => builder.call('propose_lesson', { cardId, text, paths });
  await must(
    sluice.owner.request(`mutation { setSecret(boardId: "${key}", name: "PIN", value: "open-sesame") { __typename } }`),
  );

  const other = await board.cardInDev({ paths: ['src/*.js'] });
  expect(await briefOf(other.id)).not.toContain('propose_lesson');
  expect((await propose(other.id, 'Be careful.')).error.message).toContain('has had none');

  const { id } = await board.cardReviewed({ review: REJECTION });
  const [{ text: bug }] = REJECTION.findings;
  const [drawn] = await proposalsOn(board, 1);
  expect(drawn).toMatchObject({ text: bug, paths: ['src/discount.js'], cardId: id, by: 'Sluice' });
  expect(drawn.cause).toMatch(/^reviewer reviewed \w{7}: REJECTED/);
  expect((await propose(id, 'Not mine to say.')).error.code).toBe('forbidden');

  await must(reviewer.move(id, 'dev', { reason: 'See the findings.' }));
  expect(await briefOf(id)).toContain('call propose_lesson');
  const masked = await propose(id, 'Log in with open-sesame\u200B.', ['./test/']);
  expect(masked).toMatchObject({ text: 'Log in with [secret]<U+200B>.', paths: ['test'], state: 'proposed' });
  expect((await propose(id, bug.toUpperCase())).error.message).toContain(`Lesson ${drawn.id} says that`);
  expect(await briefOf(other.id)).not.toContain(bug);

  const agent = await TestBoard.prototype.client.call({ sluice, key, via: 'graphql' }, 'agent');
  expect(await lessonsOn(board, agent)).toEqual([]);
  expect((await change('accept', board, `id: ${drawn.id}`, agent)).error.code).toBe('forbidden');
  const accepted = await sluice.cli('lesson', 'accept', key, String(drawn.id), '--text', 'Clamp discounts.', '--json');
  expect(accepted.json).toMatchObject({ state: 'accepted', paths: ['src/discount.js'], decidedBy: 'owner' });
  await must(change('add', board, 'text: "Keep the docs short.", paths: ["docs"]'));
  await must(change('add', board, 'text: "Money is in cents."'));

  expect(await briefOf(other.id)).toContain('- Clamp discounts.\n- Money is in cents.\n```');
  commit(other.worktree, { 'docs/a.md': 'Unplanned.' });
  expect(await briefOf(other.id)).toContain('- Keep the docs short.\n- Clamp discounts.\n');
  expect(await briefOf(other.id)).toContain(`Also being built on these paths: ${id}.`);

  await must(change('dismiss', board, `id: ${drawn.id}`));
  expect(await briefOf(other.id)).not.toContain('Clamp');
  for (const text of [bug, 'Clamp discounts.']) expect((await propose(id, text)).error.message).toContain('dismissed');

  const flood = await Promise.all(['A', 'A', 'B', 'B', 'C', 'D', 'E', 'F'].map((text) => propose(id, text)));
  const kept = flood.filter(({ error }) => !error).map(({ text }) => text);
  expect([kept.length, new Set(kept).size]).toEqual([3, 3]);
});

test('a failed check proposes a lesson with no agent asking', async () => {
  const board = await TestBoard.create(sluice);
  const { id } = await board.cardBuilt(BROKEN_CHANGE);
  await board.builder.move(id, 'review');

  expect(await proposalsOn(board, 1)).toMatchObject([
    { text: expect.stringContaining('has failed the check'), cause: expect.stringContaining('fitness gate failed') },
  ]);
  expect((await sluice.cli('lesson', 'list', board.key)).stdout).toContain(`From ${id}, by Sluice.`);
});

test('the monitor tells who changes what, shares its looks, and leaves the index alone', async () => {
  const board = await TestBoard.create(sluice);
  const built = await board.cardBuilt({ 'src/total.js': 'built' });
  await must(sluice.owner.steer('stop', built.id));
  const [one, two] = [await board.cardInDev({ paths: ['src/**'] }), await board.cardInDev({ paths: ['src/new/*'] })];
  commit(one.worktree, { 'src/total.js': 'one' });
  writeFiles(one.worktree, { 'src/new/a b.js': 'one' });
  writeFiles(two.worktree, { 'src/new/a b.js': 'two' });

  // An ordinary `git status` would write the index anew for this file. The filter counts how often one is run.
  const [index, looks] = [git(two.worktree, 'rev-parse', '--git-path', 'index').trim(), join(sluice.shared, 'looks')];
  utimesSync(join(two.worktree, 'src/total.js'), 1, 1);
  writeFileSync(join(two.worktree, '.gitattributes'), 'total.js filter=count');
  git(two.worktree, 'config', 'filter.count.clean', `echo >> ${looks}; cat`);
  const { mtimeMs } = statSync(index);

  const { json } = await sluice.cli('monitor', board.key, '--json');
  expect(json.live).toMatchObject([
    {
      card: { id: one.id },
      holder: 'builder',
      agent: null,
      committed: { paths: ['src/total.js'] },
      uncommitted: { paths: ['src/new/a b.js'] },
    },
    { card: { id: two.id }, committed: { count: 0 }, planned: { paths: ['src/new/*'] } },
  ]);
  expect(json.overlaps).toMatchObject([
    { card: { id: one.id }, other: { id: two.id }, isOtherLive: true, changed: { paths: ['src/new/a b.js'] } },
    { card: { id: one.id }, other: { id: built.id }, isOtherLive: false, changed: { paths: ['src/total.js'] } },
  ]);

  const once = readFileSync(looks).length;
  const read = () => sluice.owner.request(`{ monitor(boardId: "${board.key}") { live { trouble } } }`);
  await Promise.all(Array.from({ length: 30 }, read));
  expect(readFileSync(looks).length / once).toBeLessThanOrEqual(3);
  expect(statSync(index).mtimeMs).toBe(mtimeMs);

  writeFileSync(index, 'broken');
  expect((await read()).live).toEqual([{ trouble: null }, { trouble: expect.stringContaining('index') }]);
});

describe('cards whose plans overlap', () => {
  const planned = (board, title, ...paths) => board.card({ title, story: STORY, plan: { ...PLAN, paths } });
  const waitsFor = (id, other) => sluice.until(id, ({ activity }) => activity?.startsWith(`Waiting for ${other},`));
  const works = (id) => sluice.until(id, ({ activity }) => activity === 'dev-executor is working');

  test('take turns, let others pass, and go on when the other run ends or parks, or a person says so', async () => {
    const [asking, latch] = [await Latch.create(), await Latch.create()];
    const script = [
      { title: 'Asks', ...scene('dev', [{ run: asking.command }, { say: 'Which currency?' }]) },
      scene('dev', [{ run: latch.command }]),
    ];
    const board = await TestBoard.create(sluice, { script });
    const asks = await planned(board, 'Asks', 'src/**');
    await asking.reached();
    const second = await planned(board, 'Second', 'src/a.js', 'lib/a.js');
    expect((await waitsFor(second, asks)).activity).toBe(`Waiting for ${asks}, whose run may change src/a.js`);
    const third = await planned(board, 'Third', 'src/*.js');
    await waitsFor(third, asks);
    const apart = await planned(board, 'Apart', 'docs/a.md', 'test/**');
    await works(apart);
    await must(sluice.owner.steer('stop', apart));

    asking.open();
    await works(second);
    await waitsFor(third, second);
    await must(sluice.owner.steer('stop', second));
    await works(third);

    const urgent = await planned(board, 'Cannot wait', 'src/a.js');
    await waitsFor(urgent, third);
    expect((await sluice.cli('monitor', board.key)).stdout).toContain(`${urgent} waits for ${third}.`);
    await must(sluice.owner.steer('retry', urgent));
    expect((await works(urgent)).history.map(({ text }) => text).join()).toContain(`start beside ${third}`);

    const last = await planned(board, 'Last', 'src/a.js');
    await waitsFor(last, third);
    await sluice.cli('board', 'set', board.key, 'scheduling.avoid_overlaps=false');
    await works(last);
    for (const id of [asks, third, urgent, last]) await must(sluice.owner.steer('stop', id));
  });

  test('do not both start when another server starts one between the decision and its save', async () => {
    const latch = await Latch.create();
    const board = await TestBoard.create(sluice, { script: [scene('dev', [{ run: latch.command }])], manual: true });
    const [theirs, ours] = [await planned(board, 'Theirs', 'src/a.js'), await planned(board, 'Ours', 'src/a.js')];
    for (const lane of ['todo', 'dev']) for (const id of [theirs, ours]) await must(board.person.move(id, lane));
    await must(sluice.owner.steer('pause', theirs));

    // The rival holds the board's lock, and starts its run only once our save is waiting for that.
    const lock = `hashtextextended('${board.key} runs', 0)`;
    const rival = sluice.sql(`DO $$ BEGIN
      PERFORM pg_advisory_xact_lock(${lock});
      WHILE NOT EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted) LOOP PERFORM pg_sleep(0.02); END LOOP;
      INSERT INTO "Run" (id, "cardId", "boardKey", "cardNumber", lane, agent, holder, state, "holdsSlot", urgency, "queuedAt")
        VALUES ('${theirs}.9', '${theirs}', '${board.key}', 1, 'dev', 'other', 'other', 'running', true, 2, now());
    END $$`);
    await sluice.cli('board', 'set', board.key, '--automatic');
    await rival;
    await waitsFor(ours, theirs);

    // The wait outlasts a restart, and ends though no job tells of it.
    await sluice.stop();
    await sluice.up();
    await waitsFor(ours, theirs);
    await sluice.sql(`UPDATE "Run" SET state = 'crashed', "holdsSlot" = false WHERE id = '${theirs}.9'`);
    await works(ours);
  });
});
