import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, memoize } from 'es-toolkit';
import { alone } from '../support/alone.js';
import { must, TestBoard } from '../support/board.js';
import { Podman } from '../support/engine.js';
import { Latch } from '../support/latch.js';
import { processesNaming, untilNoneNames } from '../support/processes.js';
import { git } from '../support/repository.js';
import { APPROVAL } from '../support/sample.js';
import { scene } from '../support/scenes.js';
import { Reporter, sessionsOf } from '../support/sessions.js';
import { CLI, Sluice } from '../support/sluice.js';
import { openTerminal, terminalsOf, TestTerminal } from '../support/terminals.js';

const podman = new Podman();
let sluice: Sluice;
let board: TestBoard;

beforeAll(async () => {
  sluice = await Sluice.start({ ...podman.env, AWS_SECRET_ACCESS_KEY: 'of-the-server' });
  board = await TestBoard.create(sluice, { executor: 'host' });
});
afterAll(async () => {
  await sluice.remove();
  podman.remove();
});

const shell = async () => {
  const cardId = await board.card();
  return Object.assign(await TestTerminal.open(sluice, { cardId }), { cardId });
};
const change = (mutation: string) =>
  sluice.owner.request(`mutation { ${mutation} { __typename ... on Refusal { code message } } }`);
const history = async (cardId: string) => (await sluice.owner.history(cardId)).map(({ text }) => text).join('\n');
const lastCheckpoint = async (cardId: string) =>
  (await sluice.owner.request(`{ checkpoints(cardId: "${cardId}") { number why uncommitted } }`)).at(-1);
const numbersIn = (text: string) => text.match(/^\d+$/gm)?.map(Number);
const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);
/** A length of time that no other process on the machine sleeps for. */
const aWhile = () => `9${Math.random().toFixed(9).slice(2)}`;

const EXECUTORS = ['host', 'sandbox', 'container'];

const cardIn = memoize(async (executor: string) => {
  const image = executor === 'container' && podman.image('shell', ['bash', 'git', 'sleep', 'stty', 'seq']);
  const own = await TestBoard.create(sluice, { executor, settings: image ? { container: { image } } : {} });
  await must(change(`setSecret(boardId: "${own.key}", name: "SHOP_KEY", value: "of-the-board", givenTo: "both")`));
  return own.card();
});

test.each(EXECUTORS)('%s: a shell has job control and a size, and its end is whole', async (executor) => {
  const cardId = await cardIn(executor);
  const terminal = await TestTerminal.open(sluice, { cardId });
  const time = aWhile();

  await terminal.run('echo "[$SLUICE_TOKEN$SHOP_KEY$AWS_SECRET_ACCESS_KEY] $(git branch --show-current)"', /] sluice/);
  expect(terminal.text).toContain(`[none] sluice/${cardId}`);
  await terminal.run(`bash -c 'echo began$((1)); exec sleep ${time}'`, /began1/);
  await terminal.type('\x1a');
  await terminal.until(/Stopped/);
  await terminal.run(`bash -c 'echo began$((2)); exec sleep 600'`, /began2/);
  await terminal.type('\x03');
  await terminal.run('echo status $?', /status 130/);
  if (executor !== 'host') expect(terminal.text).toMatch(new RegExp(`^${cardId} [$#] `, 'm'));
  await terminal.resize(132, 40);
  await terminal.run('until [[ $(stty size) = "40 132" ]]; do :; done; echo resized$((1))', /resized1/);
  await terminal.type('bg; disown; seq 9000; exit 7\r');

  expect(await terminal.ended()).toEqual({ exitCode: 7, message: 'It exited with status 7.' });
  expect(numbersIn(terminal.text)).toEqual(upTo(9000));
  expect([processesNaming(time), podman.containers()]).toEqual([[], []]);
  const later = new TestTerminal(sluice, terminal.id);
  expect([await later.ended(), later.text]).toEqual([terminal.ending, terminal.text]);
  await terminal.close();
  expect(await terminalsOf(sluice.owner, cardId)).toEqual([]);
});

test('readers that join while it prints see every line once, and are asked nothing', async () => {
  const first = await shell();
  const ask = String.raw`read -rsd c -p $'\e]52;c;aGk=\a\e[c' a; echo "answer ${'$'}{a:1}"`;
  await first.run(ask, /answer \[\?1;2/);
  await first.type(
    String.raw`for i in $(seq 3000); do printf '\e[3'; printf '1m%s\n' $i; (($i % 150)) || sleep .02; done`,
  );
  await first.type('\r');
  const readers = [first];
  for (const line of [/^300$/m, /^1500$/m]) {
    await first.until(line);
    readers.push(new TestTerminal(sluice, first.id));
  }

  for (const reader of readers) {
    await reader.until(/^3000$/m);
    expect(numbersIn(reader.text)).toEqual(upTo(3000));
    for (const sequence of ['\x1b]', '\x1b[c']) expect(reader.received).not.toContain(sequence);
  }
  await first.close();
});

test('a reader that joins a full-screen program sees what one who was there sees', async () => {
  const first = await shell();
  const draw = String.raw`\e[?1049h\e[?25l\e[Hheading\e[2;4r\e[4;1Hone\ntwo`;
  await first.run(`printf '${draw}'; read -s; printf '\\nthree\\nfour'; read -s; printf '\\e[?1049l'`, /^two$/m);
  const second = new TestTerminal(sluice, first.id);
  await second.until(/^two$/m);

  for (const seen of [/^\nheading\ntwo\nthree\nfour\n/, /printf/]) {
    await first.type('\r');
    await Promise.all([first.until(seen), second.until(seen)]);
  }
  expect(second.received).toContain('\x1b[?25l');
  await first.close();
});

test('a large paste arrives whole, a flood can be interrupted, and what is too much is refused', async () => {
  const terminal = await shell();
  const paste = upTo(60_000).join(' é😀\n');
  await terminal.run(
    `stty raw -echo; echo ready$((1)); head -c ${Buffer.byteLength(paste)} | sha1sum; stty sane`,
    /ready1/,
  );
  for (const keys of paste.match(/[^]{1,30000}/gu)) await must(terminal.type(keys));
  await terminal.until(new RegExp(createHash('sha1').update(paste).digest('hex')));

  await terminal.run('yes', /(^y\n){5000}/m);
  await terminal.type('\x03');
  await terminal.run('echo status $?', /status 130/);

  expect((await terminal.type('x'.repeat(65_537))).error.message).toMatch(/at most 65536 characters/);
  expect((await terminal.resize(501, 24)).error.message).toMatch(/2 to 500 columns/);
  const misnamed = await openTerminal(sluice.owner, { kind: 'other', cardId: terminal.cardId });
  expect(misnamed.error.message).toMatch(/one of: .*shell/);
  await terminal.close();
});

test('it is open beside a run, which inherits nothing of it', async () => {
  const latch = await Latch.create();
  const list = join(sluice.shared, 'descriptors');
  const script = [scene('backlog', [{ run: `ls -l /proc/self/fd /proc/$PPID/fd > ${list}` }, { run: latch.command }])];
  const busy = await TestBoard.create(sluice, { script, executor: 'host' });
  const earlier = await shell();
  const cardId = await busy.card();
  await latch.reached(1);
  const terminal = await TestTerminal.open(sluice, { cardId });

  await terminal.run('ls -l /proc/$$/fd; echo listed$((1))', /listed1/);
  const { pid } = (sluice.workers?.[0] ?? sluice).process;
  const ofTheServer = readdirSync(`/proc/${pid}/fd`).map((fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)));
  expect([terminal.text, readFileSync(list, 'utf8'), ...ofTheServer].join()).not.toContain('ptmx');
  await Promise.all([terminal.close(), earlier.close(), sluice.owner.steer('stop', cardId)]);
});

test('it keeps the worktree, and a rollback or archiving ends it and saves its work', async () => {
  const first = await shell();
  const { cardId } = first;
  await first.run('echo one > notes.txt; echo wrote$((1))', /wrote1/);
  const reclaim = `mutation { reclaimWorktrees(target: "${cardId}") { ... on Reclamation { worktrees { keptBecause } } } }`;
  expect((await sluice.owner.request(reclaim)).worktrees).toEqual([{ keptBecause: 'A terminal is open in it.' }]);
  await first.close();
  const saved = await lastCheckpoint(cardId);
  expect(saved).toMatchObject({ why: 'edit', uncommitted: 1 });

  const second = await TestTerminal.open(sluice, { cardId });
  await second.run('echo two > more.txt; echo wrote$((2))', /wrote2/);
  await must(change(`rollBackCard(cardId: "${cardId}", checkpoint: ${saved.number})`));
  expect(await second.ended()).toEqual({ exitCode: null, message: 'owner asked to roll the card back.' });
  expect(await lastCheckpoint(cardId)).toMatchObject({ uncommitted: 2 });

  const third = await TestTerminal.open(sluice, { cardId });
  await third.run('touch a b c; echo *.txt', /^notes.txt$/m);
  await must(sluice.owner.steer('archive', cardId));
  expect((await third.ended()).message).toBe('The card was archived.');
  expect(await lastCheckpoint(cardId)).toMatchObject({ uncommitted: 4 });
  expect(await history(cardId)).toMatch(/owner opened a shell in a terminal\.\n[^]*has ended\. owner closed it\./);
  expect((await openTerminal(sluice.owner, { cardId })).error.code).toBe('conflict');
  await Promise.all([second.close(), third.close()]);
});

test('its opener is no independent reviewer, and loses it with the permission', async () => {
  const { id: cardId } = await board.cardBuilt();
  const member = await board.client('member', 'typist');
  const grant = (is: boolean) =>
    change(`setTerminalPermission(boardId: "${board.key}", person: "typist", isGranted: ${is})`);
  expect((await openTerminal(member, { cardId })).error.code).toBe('forbidden');
  await must(grant(true));
  const terminal = await TestTerminal.open(sluice, { cardId }, member);
  const time = aWhile();
  await terminal.run(`sleep ${time} & echo began$((1))`, /began1/);

  await must(grant(false));
  await sluice.until(cardId, (card) => /has ended\. typist lost the permission/.test(card.history.at(-1).text));
  expect([processesNaming(time), await terminalsOf(member)]).toEqual([[], []]);
  await must(board.builder.move(cardId, 'review'));
  const refusal = (await member.claim(cardId)).error ?? (await member.update(cardId, { review: APPROVAL })).error;
  expect(refusal).toMatchObject({ gate: 'review' });
});

test('a session that was only reported is not resumed here, and none is for a member', async () => {
  await (await Reporter.of(sluice.owner)).event('elsewhere', 'SessionStart');
  const [{ key: sessionKey }] = await sessionsOf(sluice.owner, { isReported: true });
  const resume = async (client) => (await openTerminal(client, { kind: 'resume', sessionKey })).error;

  expect((await resume(sluice.owner)).message).toMatch(/did not find it on this machine/);
  expect((await resume(board.person)).code).toBe('forbidden');
  expect(await terminalsOf(sluice.owner)).toEqual([]);
});

test('`sluice card shell` attaches from a terminal, leaves, goes back, and gives the exit status', async () => {
  const outer = await shell();
  const cardId = await board.card();
  const cli = `SLUICE_URL=${sluice.url} SLUICE_TOKEN=${sluice.ownerToken} ${process.execPath} ${CLI}`;

  await outer.run(`${cli} card shell ${cardId}`, /leaves it running\.\s+\S[^]*[$#] /);
  await outer.run('kept=$(git branch --show-current); echo "in $kept"', new RegExp(`in sluice/${cardId}$`, 'm'));
  await outer.type('\x1d');
  const [, id] = await outer.until(/sluice terminal attach (\w{8})/);
  await outer.run(`clear; ${cli} terminal attach ${id}; echo status $?`, /^(?![^]*Go back)[^]*in sluice/);
  await outer.run('exit ${#kept}', new RegExp(`status ${`sluice/${cardId}`.length}`));

  expect(await terminalsOf(sluice.owner, cardId)).toEqual([]);
  await outer.close();
});

alone('nothing outlives a killed server, and one that is stopped saves the work first', async () => {
  const time = aWhile();
  async function leaveSomething(executor: string, file: string) {
    const terminal = await TestTerminal.open(sluice, { cardId: await cardIn(executor) });
    await terminal.run(`(trap '' HUP TERM; sleep ${time} &); echo saved > ${file}; echo began$((1))`, /began1/);
  }
  for (const executor of EXECUTORS) await leaveSomething(executor, 'killed.txt');
  await sluice.stop('SIGKILL');
  expect(await untilNoneNames(time)).toEqual([]);

  await sluice.up();
  await leaveSomething('host', 'stopped.txt');
  await sluice.stop();
  expect([processesNaming(time), podman.containers()]).toEqual([[], []]);
  const cardId = await cardIn('host');
  const folder = readdirSync(join(sluice.home, 'repos')).find((name) => name.startsWith(cardId.replace(/\d+$/, '')));
  const mirror = join(sluice.home, 'repos', folder, 'mirror.git');
  const ref = git(mirror, 'for-each-ref', '--format=%(refname)', `refs/checkpoints/${cardId}`).split('\n').at(-1);
  expect(git(mirror, 'show', `${ref}:stopped.txt`)).toBe('saved');
});
