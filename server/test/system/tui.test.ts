import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { commit, git, GOOD_CHANGE } from '../support/repository.js';
import { workflowWithDevLimit } from '../support/sample.js';
import { needsPerson, scene } from '../support/scenes.js';
import { writeFiles } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { Tty } from '../support/tty.js';

const [ENTER, ESC] = ['\r', '\u001B'];
const pasted = (text) => `${ESC}[200~${text}${ESC}[201~`;
const without = (text) => (screen) => !screen.includes(text);

let sluice;
const opened = [];
beforeAll(async () => (sluice = await Sluice.start()));
afterEach(() => opened.splice(0).forEach((tty) => tty.close()));
afterAll(() => sluice.remove());

function open(args, options) {
  opened.push(new Tty(sluice, ['tui', ...args], options));
  return opened.at(-1);
}

async function expectRestored(tty, status) {
  await tty.shows(`exit ${status}`, /^icanon/m);
  expect(tty.terminal.buffer.active.type).toBe('normal');
  expect(tty.terminal.modes).toMatchObject({ bracketedPasteMode: false, wraparoundMode: true });
  expect(tty.written.lastIndexOf('[?25h')).toBeGreaterThan(tty.written.lastIndexOf('[?25l'));
}

test('a person works a board at 80×24, and then at 200×60', async () => {
  const board = await TestBoard.create(sluice, {
    workflowYaml: workflowWithDevLimit(2),
    settings: { plan_approval: true },
  });
  const description = `${ESC}]0;seized\u0007${ESC}[41mLoud\u009B2J`;
  const wide = await board.card({ title: '結帳時顯示百分比折扣並且四捨五入 🚀', description });
  const planned = await board.cardInTodo();
  const tty = open([board.key.toLowerCase()]);
  await tty.shows(
    '● live',
    'Backlog 1  Todo 1  Dev 0/2  Review 0',
    '結帳時顯示百分比折扣並…',
    'Unmet: story',
    /[✓○]{4}/,
  );
  expect(tty.column(26)).toBe(`${tty.column(26).slice(0, 2)}╮${'│'.repeat(18)}╯${tty.column(26).slice(22)}`);

  await tty.type(ENTER, /Not ready for Todo[^]*story \(missing\)[^]*→[^]*Loud/);
  expect(tty.written).not.toMatch(/seized|\[41m|\u009B/);
  await tty.type(`m${ENTER}`, `Refused. ${wide} stays in Backlog`);
  await tty.type(ESC, without('Refused.'));
  await tty.type(`cqs?${pasted('one\rtwo')}${ENTER}G`, /Comments[^]*qs\?one.*\n.*two/);

  await tty.type('qla', `Approve revision 1 of the plan of ${planned}?`);
  await tty.type('y', 'Ready for Dev');
  await tty.type(`m${ENTER}`, `${planned} is in Dev.`, 'Dev 1/2');
  await tty.type(`m${ENTER}`, /committed \(missing\)[^]*→[^]*report \(missing\)[^]*→/);
  await tty.type('qm3', `Why does ${planned} go to Todo?`);
  await tty.type(`Too early${ENTER}`, `${planned} is in Todo.`, 'From dev: Too early');

  // A key that is typed ahead acts on the card that was added, or found.
  await tty.type(`n${pasted('Gift cards\rFor the holidays')}${ENTER}c`, `Comment on ${board.key}-3`);
  await tty.type(ESC, without('Comment on'));
  expect(await sluice.owner.get(`${board.key}-3`)).toMatchObject({
    title: 'Gift cards',
    description: 'For the holidays',
  });
  await tty.type(`k/holid${ENTER}m`, `Move ${board.key}-3`, 'Backlog 1 of 2', without('結帳'));
  await tty.type(`q${ESC}`, '結帳');
  await tty.type('?', 'Keys', /L +land/, /q ctrl\+c +quit/);

  await board.card({ title: 'From elsewhere' });
  await tty.type('q', 'From elsewhere');
  tty.resize(200, 60);
  await tty.shows(/╭ Backlog 3 .*╭ Blocked 0 ─+╮/, '? keys');
  expect(tty.column(199).trim()).toBe(`╮${'│'.repeat(55)}╯`);
  await tty.type('q');
  await expectRestored(tty, 0);
});

test('an approval is of the commit that was shown, and no key that was typed ahead gives it', async () => {
  const board = await TestBoard.create(sluice);
  const card = await board.cardReviewed({ files: { ...GOOD_CHANGE, 'test/total.test.js': '' } });
  await board.reviewer.move(card.id, 'done');
  const tty = open([board.key]);
  const approvals = async () =>
    (await sluice.owner.history(card.id)).filter(({ text }) => text.includes('owner approved'));
  await tty.shows('! A person must approve');

  await tty.type('ay', `Approve ${card.commit.slice(0, 7)} of ${card.id}?`, 'test/total.test.js', 'y approve');
  await tty.type('d', '+export const discount');
  commit(card.worktree, { 'test/more.test.js': '' });
  await tty.type('qy', without('y approve'), /no longer|is at|has moved/);
  expect(await approvals()).toEqual([]);

  git(card.worktree, 'reset', '--hard', card.commit);
  await board.reviewer.move(card.id, 'done');
  await tty.type('a', 'y approve');
  await tty.type('y', `Approved ${card.commit.slice(0, 7)}`);
  expect(await approvals()).toHaveLength(1);
  await board.person.move(card.id, 'done');
  await tty.shows('L land');
  await tty.type('L', 'merges it into main', 'y land');
  await tty.type('y');
  await sluice.until(card.id, ({ delivery }) => delivery.state === 'landed');
});

test('the inbox answers an agent and dismisses a mention, and a viewer is offered no action', async () => {
  const ask = { call: 'ask_person', with: { question: 'Round up or down?', choices: ['Up', 'Down'] } };
  const run = { run: `echo \u202E${' long'.repeat(500)}`, ask: true };
  const script = [scene('backlog', [run, ask], [{ pause: 600_000 }])];
  const board = await TestBoard.create(sluice, { script, settings: { permissions: { ask: ['run echo'] } } });
  const { id } = await sluice.until(await board.card(), needsPerson);
  await must(board.person.update(id, { comment: '@owner have a look' }));

  const viewer = open([board.key], { env: { SLUICE_TOKEN: await sluice.token('viewer'), NO_COLOR: '1' } });
  await viewer.shows('! Asks permission');
  expect(await viewer.type('amcnsr?', 'Keys')).not.toMatch(/answer|approve|land|move|comment|new card|stop|retry/);
  expect(viewer.written).not.toMatch(/\[3\dm/);
  process.kill(viewer.pid, 'SIGTERM');
  await expectRestored(viewer, 143);

  const tty = open([board.key]);
  await tty.type('2', 'Inbox (2)', 'echo <U+202E>');
  await tty.type('jx', 'Inbox (1)', without('have a look'));
  await tty.type('a', 'Scroll to the end to allow.');
  await tty.type('yG', 'y allow');
  expect((await sluice.owner.get(id)).question.kind).toBe('permission');
  await tty.type('y', '›question');
  await tty.type('a', 'type an answer');
  await tty.type('2', 'Nothing waits for you.');
  expect((await sluice.owner.history(id)).map(({ text }) => text).join('\n')).toMatch(/answered: allow[^]*": Down/);

  await tty.type('1s', 'y stop');
  await tty.type('y', 'r retry');
  await tty.type('r', 'y retry');
  await tty.type('y', `${id} is set going.`);
  await must(board.person.steer('archive', id));
});

test('sessions are resumed with no server, and shared and adopted once it is back on another port', async () => {
  const board = await TestBoard.create(sluice);
  const session = (id, content) => ({
    [`user/.claude/projects/shop/${id}.jsonl`]: `${JSON.stringify({ type: 'user', sessionId: id, cwd: board.repo, message: { role: 'user', content } })}\n`,
  });
  const claude = '#!/bin/sh\necho "Resumed: $*"; read -r line; [ "$line" = "all mine" ]\n';
  writeFiles(sluice.folder, {
    ...session('one', 'Mend the login'),
    ...session('two', 'Darken the page'),
    'bin/claude': claude,
  });
  chmodSync(join(sluice.folder, 'bin/claude'), 0o755);
  const tty = open([board.key], { env: { PATH: `${sluice.folder}/bin:${process.env.PATH}` } });
  await tty.shows('● live', 'No cards yet. Press n');

  await sluice.stop();
  await tty.shows('offline');
  await tty.type(`nKept${ENTER}`, 'No server is running', '│ Kept');
  await tty.type(ESC, without('Kept'));
  // One's own sessions arrive after the switch, and are not taken for the shared ones.
  expect(await tty.type('3w', '╭ Shared', /╭ Shared[^]*No server is running[^]*╰/)).not.toContain('past');
  await tty.type('w', '2 past', 'With no server');
  await tty.type(`/login${ENTER}`, '1 past');
  await tty.type(ENTER, 'Resumed: --resume one');
  await tty.type(`all mine${ENTER}`, 'Back from claude.');

  await sluice.up();
  await must(sluice.owner.create(board.key, { title: 'Meanwhile' }));
  await tty.shows('● live');
  await tty.type(`sGk${ENTER}`, `Shared with the people of ${board.key}.`);
  await tty.type(`aG${ENTER}`, `Make a card on ${board.key}?`);
  await tty.type('y', `Made ${board.key}-2.`);
  await tty.type('1', 'Meanwhile', 'Mend the login');
  await tty.type(`n${ENTER}`, 'Backlog 3', '▌Kept');
});

test('it refuses without a terminal or a board, and a crash leaves the terminal whole', async () => {
  expect(await sluice.cli('tui')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('needs a full terminal'),
  });
  await open(['NOPE']).shows('There is no board NOPE.', 'exit 1');

  writeFiles(sluice.folder, { 'fault.cjs': "process.on('SIGURG', () => { throw new Error('A fault'); });" });
  const tty = open([], { env: { NODE_OPTIONS: '--require ./fault.cjs' } });
  await tty.shows('? keys');
  process.kill(tty.pid, 'SIGURG');
  await expectRestored(tty, 1);
  expect(tty.text).toContain('Error: A fault');
});
