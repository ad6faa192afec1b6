import { existsSync, mkdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { fitnessFile, SHOP, UNIT_TESTS } from '../support/repository.js';
import { move, needsPerson, scene, update } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

const API_KEY = 'the-servers-own-api-key';

let sluice;
beforeAll(async () => (sluice = await Sluice.start({ ANTHROPIC_API_KEY: API_KEY })));
afterAll(() => sluice.remove());

const isBlocked = ({ lane }) => lane === 'blocked';
const asks = (run) => ({ run, ask: true });
const linesOf = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

const boardThatDoes = (steps, options) =>
  TestBoard.create(sluice, {
    script: [scene('backlog', [...steps, move('blocked', 'Over.')])],
    executor: 'host',
    ...options,
  });
const auditOf = async ({ key }, ...args) => linesOf((await sluice.cli('audit', key, ...args)).stdout);
const setSecret = ({ key }, name, input, ...args) => sluice.cli('secret', 'set', key, name, ...args, { input });
const exportOf = ({ key }, token, query = '') =>
  fetch(`${sluice.url}/api/boards/${key}/audit${query}`, { headers: { authorization: `Bearer ${token}` } });

async function worktreeOf(id) {
  const [{ folder }] = await sluice.sql('SELECT folder FROM "Board" WHERE key = $1', [id.split('-')[0]]);
  return join(sluice.home, 'repos', folder, 'worktrees', id);
}

describe('the desk', () => {
  test('in the sandbox, an agent edits, tests and commits with no prompt', async () => {
    const board = await boardThatDoes(
      [
        { write: 'src/a.js', text: 'a', ask: true },
        asks('node test/all.js > /tmp/out.log 2>&1 && mkdir -p "$XDG_CACHE_HOME/a" /dev/shm/a'),
        asks(
          `git add -A && git commit -m "$(cat <<'EOF'\nAdd a\n\nIt's needed.\nEOF\n)" && git log -1 --format=%s > subject`,
        ),
      ],
      { executor: 'sandbox' },
    );
    const { id, lane } = await sluice.until(await board.card(), needsPerson);

    expect(lane).toBe('blocked');
    expect(readFileSync(join(await worktreeOf(id), 'subject'), 'utf8')).toBe('Add a\n');
    expect(await auditOf(board)).toMatchObject(Array(3).fill({ decision: 'allow', by: 'default' }));
  });

  test('every decision is on record, with who or what made it', async () => {
    const board = await boardThatDoes([
      asks('touch ruled'),
      asks('mkdir forbidden'),
      asks('git config user.name Other'),
      asks('echo yes > allowed'),
      asks('echo no > denied'),
      asks('echo never'),
    ]);
    await sluice.cli(
      'board',
      'set',
      board.key,
      'permissions.allow=[run touch, run git]',
      'permissions.deny=[run mkdir]',
    );
    const id = await board.card();
    for (const [word, answer] of [
      ['yes', 'allow'],
      ['no', 'deny'],
    ]) {
      await sluice.until(id, ({ question }) => question?.text.includes(word));
      await must(board.person.answer(id, answer));
    }
    await sluice.until(id, ({ question }) => question?.text.includes('never'));
    await must(board.person.steer('stop', id));
    // A claim waits until the run's agent is gone.
    const { worktree } = await must(board.person.claim(id));

    const made = ['ruled', 'forbidden', 'allowed', 'denied'].filter((name) => existsSync(join(worktree, name)));
    expect(made).toEqual(['ruled', 'allowed']);
    expect(await auditOf(board, '--card', id, '--since', '1h')).toMatchObject([
      { card: id, run: `${id}.1`, command: 'touch ruled', decision: 'allow', by: 'rule', rule: 'run touch' },
      { decision: 'deny', by: 'rule', rule: 'run mkdir' },
      { decision: 'deny', by: 'hard_denial', rule: 'git_settings' },
      { decision: 'allow', by: 'person', person: 'member' },
      { decision: 'deny', by: 'person', person: 'member' },
      { decision: 'deny', by: 'withdrawn' },
    ]);
    const makersOf = async (decision) => {
      const latest = `{ latestAudit(boardId: "${board.key}", decision: "${decision}") { entries { by } } }`;
      return (await board.person.request(latest)).entries.map(({ by }) => by);
    };
    expect(await makersOf('allow')).toEqual(['person', 'rule']);
    expect(await makersOf('deny')).toEqual(['withdrawn', 'person', 'hard_denial', 'rule']);
  });

  test.each([
    ['a hard denial', () => join(sluice.env.HOME, '.ssh'), { by: 'hard_denial', rule: 'credentials' }],
    ['a place that the person was not shown', () => join(sluice.folder, 'elsewhere'), { by: 'default' }],
  ])('a yes does not hold once a link leads to %s', async (_, target, grounds) => {
    const board = await boardThatDoes([asks('touch out/file')]);
    const { id } = await sluice.until(await board.card(), needsPerson);
    mkdirSync(target());
    symlinkSync(target(), join(await worktreeOf(id), 'out'));
    await must(board.person.answer(id, 'allow'));
    await sluice.until(id, isBlocked);

    expect(existsSync(join(target(), 'file'))).toBe(false);
    expect(await auditOf(board)).toMatchObject([{ decision: 'deny', person: 'member', ...grounds }]);
  });

  test('what cannot be recorded is denied', async () => {
    const board = await boardThatDoes([{ write: 'unrecorded', text: '', ask: true }]);
    await sluice.sql(`ALTER TABLE "AuditEntry" ADD CHECK ("boardKey" <> '${board.key}')`);
    const { id } = await sluice.until(await board.card(), isBlocked);

    expect(existsSync(join(await worktreeOf(id), 'unrecorded'))).toBe(false);
  });

  test('an admin can try the policy, and is told of a rule that is wrong', async () => {
    const board = await TestBoard.create(sluice, { executor: 'host' });
    const permits = (...words) => sluice.cli('--json', 'board', 'permits', board.key, '--', ...words);

    expect((await permits('ls && git push')).json).toMatchObject({ effect: 'deny', rule: 'push' });
    expect((await permits('grep', 'a; git push', 'src')).json.effect).toBe('allow');
    expect(
      (await board.person.request(`{ permits(boardId: "${board.key}", command: "ls") { effect } }`)).error.code,
    ).toBe('forbidden');
    expect((await sluice.cli('board', 'set', board.key, 'permissions.allow=[npm test]')).stderr).toMatch(
      /"run npm test"/,
    );
  });
});

describe('the audit log', () => {
  let board;
  beforeAll(async () => {
    board = await TestBoard.create(sluice);
    const entry = {
      card: '',
      run: '',
      decision: 'allow',
      by: 'default',
      act: '',
      why: '',
      kind: '',
      title: '',
      paths: [],
    };
    await sluice.sql(
      `INSERT INTO "AuditEntry" ("boardKey", "cardId", at, data)
       SELECT $1, $1 || '-' || n % 2 + 1, timestamptz '2020-01-01 00:00Z' + n * interval '1 minute', $2
       FROM generate_series(1, 1500) n`,
      [board.key, entry],
    );
  });

  test('exports whole and in order, over several pages', async () => {
    const exported = linesOf(await (await exportOf(board, sluice.ownerToken)).text());
    const ids = exported.map(({ id }) => id);

    expect(ids).toEqual(Array.from({ length: 1500 }, (_, n) => String(Number(ids[0]) + n)));
    expect((await auditOf(board)).map(({ id }) => id)).toEqual(ids);
    expect((await sluice.cli('audit', board.key, '--json')).json).toHaveLength(1500);
    const query = `?card=${board.key}-1&since=2020-01-02`;
    expect(linesOf(await (await exportOf(board, sluice.ownerToken, query)).text())).toHaveLength(31);
    const idsSince = async (time) =>
      linesOf(await (await exportOf(board, sluice.ownerToken, `?since=${time}`)).text()).map(({ id }) => id);
    expect(await idsSince('2020-01-01T10:00:00Z')).toEqual(ids.slice(599));
    expect(await idsSince('2021-01-01')).toEqual([]);
    expect((await exportOf(board, sluice.ownerToken, '?since=yesterday')).status).toBe(400);
  });

  test("is for the board's admins and members", async () => {
    const other = await TestBoard.create(sluice);
    const statusFor = async (role, { key } = board) =>
      (await exportOf(board, await sluice.token(role, { board: key }))).status;

    expect(await statusFor('member')).toBe(200);
    for (const role of ['viewer', 'agent', 'ci']) expect(await statusFor(role)).toBe(403);
    expect(await statusFor('admin', other)).toBe(403);
  });

  test.each(['UPDATE "AuditEntry" SET at = now()', 'DELETE FROM "AuditEntry"', 'TRUNCATE "AuditEntry"'])(
    'refuses %s',
    (statement) => expect(sluice.sql(statement)).rejects.toThrow(/append-only/),
  );
});

describe('secrets', () => {
  const [TOKEN, PEM] = ['tok-0123456789abcdef', 'line-one-of-the-key\nline-two-of-the-key'];

  async function tablesHolding(text) {
    const tables = await sluice.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    const holds = async ({ tablename }) =>
      (await sluice.sql(`SELECT 1 FROM "${tablename}" t WHERE strpos(t::text, $1) > 0`, [text])).length > 0;
    const found = await Promise.all(tables.map(holds));
    return tables.filter((_, at) => found[at]);
  }

  test.each(['host', 'sandbox'])('reach an agent on %s, and nothing that it says keeps one', async (executor) => {
    const board = await boardThatDoes(
      [
        { run: 'printf "%s|" "$TOKEN" "$PEM" "$CHECKS_ONLY" | tee given' },
        { run: 'printf %s "$TOKEN"; printf "%7990s" .' },
        { say: `It is ${TOKEN}, and ${API_KEY}.` },
        update({ comment: `Use ${TOKEN}` }),
        asks(`echo ${TOKEN}`),
        move('blocked', PEM),
      ],
      { executor, settings: { permissions: { ask: ['run echo'] } } },
    );
    await setSecret(board, 'TOKEN', `${TOKEN}\r\n`);
    await setSecret(board, 'PEM', `${PEM}\n`, '--for', 'both');
    await setSecret(board, 'CHECKS_ONLY', 'not-for-agents', '--for', 'checks');
    const { id, attention } = await sluice.until(await board.card(), needsPerson);
    expect(attention.message).toBe('echo [secret]');
    await must(board.person.answer(id, 'allow'));
    await sluice.until(id, isBlocked);
    const worktree = await worktreeOf(id);

    expect(readFileSync(join(worktree, 'given'), 'utf8')).toBe(`${TOKEN}|${PEM}||`);
    expect(await tablesHolding('Use [secret]')).not.toEqual([]);
    const pieces = [TOKEN.slice(-8), 'line-two', API_KEY, Buffer.from(TOKEN).toString('hex')];
    for (const piece of pieces) expect(await tablesHolding(piece)).toEqual([]);
  });

  test('reach checks, are masked in evidence, and end the reuse of a result when they change', async () => {
    const needsIt = { name: 'licence', command: 'echo "$LICENCE"; [[ $LICENCE = valid-* ]]', hard_gate: true };
    const board = await TestBoard.create(sluice, {
      files: { ...SHOP, 'fitness/tests.md': fitnessFile(UNIT_TESTS, needsIt) },
    });
    await setSecret(board, 'LICENCE', 'valid-until-spring', '--for', 'checks');
    await board.cardInReview();
    await setSecret(board, 'LICENCE', 'ran-out-in-spring');
    const { id } = await board.cardBuilt();
    await board.builder.move(id, 'review');

    expect((await board.person.get(id)).lane).toBe('dev');
    expect(JSON.stringify(await board.person.evidence(id))).toContain('[secret]');
    expect(await tablesHolding('-spring')).toEqual([]);
  });

  test('are for admins, who cannot read one back or take a name that Sluice needs', async () => {
    const board = await TestBoard.create(sluice);
    const env = { SLUICE_TOKEN: await sluice.token('member') };
    await setSecret(board, 'TOKEN', TOKEN);

    expect((await sluice.cli('secret', 'list', board.key, '--json')).json).toEqual([
      { name: 'TOKEN', givenTo: 'agents', setBy: 'owner', setAt: expect.any(String), usable: true },
    ]);
    for (const args of [
      ['list', board.key],
      ['set', board.key, 'A'],
      ['remove', board.key, 'TOKEN'],
    ]) {
      expect((await sluice.cli('secret', ...args, { env, input: TOKEN })).stderr).toMatch(/Only an admin/);
    }
    for (const [name, value] of [
      ['PATH', TOKEN],
      ['SLUICE_URL', TOKEN],
      ['LD_PRELOAD', TOKEN],
      ['A=B', TOKEN],
      ['A', ''],
      ['A', 'a\0bcdefg'],
    ]) {
      const operation =
        'mutation ($key: String!, $name: String!, $value: String!) { setSecret(boardId: $key, name: $name, value: $value) { ... on Refusal { code message } } }';
      expect((await sluice.owner.request(operation, { key: board.key, name, value })).error.code).toBe('invalid');
    }
    expect((await sluice.cli('secret', 'remove', board.key, 'TOKEN')).code).toBe(0);
    expect((await sluice.cli('secret', 'remove', board.key, 'TOKEN')).stderr).toMatch(/has no secret TOKEN/);
  });

  test('are masked in what the doctor quotes of an agent', async () => {
    await sluice.cli('agent', 'add', 'loud', '--', '/bin/sh', '-c', 'echo "Refused $TOKEN" >&2; exit 1');
    const board = await TestBoard.create(sluice, { agent: 'loud' });
    await setSecret(board, 'TOKEN', TOKEN);
    const { findings } = await sluice.owner.request(
      'mutation { checkup { ... on Checkup { findings { check message } } } }',
    );

    expect(findings.find(({ check }) => check === 'loud start').message).toContain('Refused [secret]');
  });

  test('open only under their own name and key, and a run says so when one does not', async () => {
    const board = await boardThatDoes([], { settings: { supervision: { retries: 0 } } });
    const key = join(sluice.home, 'secret.key');
    const usable = async () => (await sluice.cli('secret', 'list', board.key, '--json')).json.map((one) => one.usable);
    await setSecret(board, 'A', TOKEN);
    await setSecret(board, 'B', TOKEN);
    expect(statSync(key).mode & 0o777).toBe(0o600);
    await sluice.sql(`UPDATE "Secret" SET name = 'C' WHERE "boardKey" = $1 AND name = 'B'`, [board.key]);
    await sluice.stop();
    renameSync(key, `${key}.away`);
    await sluice.up();

    const { id } = await sluice.owner.create(board.key, { title: 'Any' });
    expect((await sluice.until(id, needsPerson)).attention.message).toMatch(/A, C cannot be decrypted: .*secret\.key/);
    renameSync(`${key}.away`, key);
    expect(await usable()).toEqual([true, false]);
  });

  test('take their key from SLUICE_SECRET_KEY, which must be well formed', async () => {
    const board = await TestBoard.create(sluice);
    const restartWith = async (key) => {
      await sluice.stop();
      Object.assign(sluice, { errors: '' }).env.SLUICE_SECRET_KEY = key;
      await sluice.up();
    };
    const usable = async () => (await sluice.cli('secret', 'list', board.key, '--json')).json.map((one) => one.usable);
    await setSecret(board, 'A', TOKEN);
    await expect(restartWith('short')).rejects.toThrow('SLUICE_SECRET_KEY must hold 64 hexadecimal digits');
    expect(sluice.errors).not.toContain('"stack"');

    await restartWith('ab'.repeat(32));
    await setSecret(board, 'B', TOKEN);
    expect(await usable()).toEqual([false, true]);
  });
});
