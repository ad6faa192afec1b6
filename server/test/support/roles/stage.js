import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { account, CookieClient } from '../accounts.js';
import { must, TestBoard } from '../board.js';
import { GraphqlClient } from '../clients.js';
import { Latch } from '../latch.js';
import { BROKEN_CHANGE } from '../repository.js';
import { build, move, READY, scene } from '../scenes.js';
import { Sluice } from '../sluice.js';

/** The dashboard's, which follow the history by themselves. */
const COUNTED = ['Mark', 'MarkSum', 'UncountedCard', 'UnseenEvents'];

/** In what the board holds. Nobody outside it may ever be told this word. */
export const FOR_THE_BOARD = 'boardonly';
/** In the names of its tokens, invitations and secrets. */
export const FOR_ADMINS = 'adminonly';
export const FOR_NOBODY = 'the-value-of-a-secret';

export const [CHANGED] = Object.keys(BROKEN_CHANGE);
export const LOG = '.sluice-artifacts/test.log';

/** Two boards, with live runs and one of each thing that a call can be about. */
export class Stage {
  count = 0;

  async set() {
    // Not this machine's PATH, where a checkup would find its user's own agents.
    this.sluice = await Sluice.start({ PATH: `${dirname(process.execPath)}:/usr/bin:/bin` });
    // A new connection for each of hundreds of snapshots would cost more than all the calls between them.
    this.database = new pg.Client(this.sluice.databaseUrl());
    await this.database.connect();
    const latch = await Latch.create();
    const hold = { run: latch.command };
    const tell = (name) => ({ run: `echo $SLUICE_TOKEN > ${join(this.sluice.shared, name)}` });
    const attach = [
      { write: LOG, text: FOR_THE_BOARD },
      { call: 'attach_artifact', with: { kind: 'log', path: LOG } },
    ];
    const script = [
      { title: 'Listens', ...scene('backlog', [tell('sibling'), hold], ...Array(20).fill([hold])) },
      { title: 'Asks', ...scene('backlog', Array(20).fill({ run: 'date', ask: true })) },
      { title: 'Rests', ...scene('backlog', [move('blocked', 'Over.')]) },
      scene('dev', [{ say: FOR_THE_BOARD }, ...build(BROKEN_CHANGE), move('review'), ...attach, tell('own'), hold]),
    ];
    // The benchmarks hold these runs for a long time.
    const settings = { permissions: { ask: ['run date'] }, supervision: { stall_minutes: 120 } };
    this.board = await TestBoard.create(this.sluice, { script, maxRuns: 5, executor: 'host', settings });
    this.away = await TestBoard.create(this.sluice, {
      script: [scene('backlog', [tell('away'), hold])],
      executor: 'host',
    });
    this.key = this.board.key;

    this.cardId = await this.card(READY);
    [this.listening, this.asking, this.resting] = await Promise.all(
      ['Listens', 'Asks', 'Rests'].map((title) => this.card({ title })),
    );
    await Promise.all([this.away.card(), latch.reached(3), this.question()]);
    await this.sluice.until(this.resting, ({ lane, runs }) => lane === 'blocked' && runs.at(-1).state !== 'running');
    await this.do('configureBoard', { key: this.key, manual: true });
    this.built = await this.board.cardBuilt();

    this.callers = await this.gather();
    await this.do('createToken', { name: FOR_ADMINS, role: 'ci', boardId: this.key });
    await this.do('setSecret', { boardId: this.key, name: FOR_ADMINS.toUpperCase(), value: FOR_NOBODY });
    const webhook = { name: FOR_ADMINS, url: `${this.sluice.url}/${FOR_NOBODY}`, allowPrivate: true, enabled: false };
    await this.do('addWebhook', { boardId: this.key, ...webhook });
    await this.do('invite', { boardId: this.key, role: 'viewer', email: `${FOR_ADMINS}@example.com` });
    // The stranger is mentioned too, which must not let them read the comment.
    await must(this.board.person.update(this.cardId, { comment: `${FOR_THE_BOARD} @viewer @stranger` }));
  }

  async gather() {
    const { sluice, key, away } = this;
    const run = (name) => new GraphqlClient(sluice.url, readFileSync(join(sluice.shared, name), 'utf8').trim());
    const callers = {
      nobody: new CookieClient(sluice.url),
      owner: sluice.owner,
      run: run('own'),
      'run on another card': run('sibling'),
      'run elsewhere': run('away'),
      'server admin account': await account(sluice, 'operator', 'admin'),
      'admin account': await account(sluice, 'lead', { [key]: 'admin', [away.key]: 'viewer' }),
      'member account': await account(sluice, 'teammate', { [key]: 'member', [away.key]: 'admin' }),
      'viewer account': await account(sluice, 'viewer', { [key]: 'viewer', [away.key]: 'admin' }),
      'admin account elsewhere': await account(sluice, 'stranger', { [away.key]: 'admin' }),
    };
    for (const role of ['admin', 'member', 'viewer', 'agent', 'ci'])
      callers[`${role} token`] = await this.board.client(role, `${role} token`);
    for (const role of ['admin', 'agent', 'ci']) callers[`${role} token elsewhere`] = await away.client(role);
    return callers;
  }

  /** The run's request to move, which its failing change had refused. */
  async requestId() {
    return (
      await this.sluice.sql(`SELECT version FROM "Event" WHERE type = 'move_requested' AND "cardId" = $1`, [
        this.cardId,
      ])
    )[0].version;
  }

  /** A name that has not been used. */
  fresh = (prefix = 'n') => `${prefix}${++this.count}`;

  card(fields) {
    return this.board.card({ title: FOR_THE_BOARD, description: FOR_THE_BOARD, ...fields });
  }

  /** A new card, after a mutation of the owner's. */
  async cardAfter(mutation, args) {
    const cardId = await this.card();
    await this.do(mutation, { cardId, ...args });
    return cardId;
  }

  /** A new card that the caller may work on: an outside agent must claim it first. */
  async cardFor(caller) {
    const cardId = await this.card(READY);
    if (caller === 'agent token') await must(this.callers[caller].claim(cardId));
    return cardId;
  }

  /** The open question's id, once there is one. */
  async question() {
    return (await this.sluice.until(this.asking, ({ question }) => question)).question.id;
  }

  /** A new account on the board, to do things to. */
  async bystander() {
    return (await account(this.sluice, this.fresh('bystander'), { [this.key]: 'viewer' })).id;
  }

  /** A mutation that only sets the scene. `fields` are what to read of its result. */
  do(mutation, args, { fields = '__typename', as = 'owner' } = {}) {
    const given = Object.entries(args).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
    const operation = `mutation { ${mutation}(${given.join()}) { ${fields} ... on Refusal { code message } } }`;
    return must((this.callers?.[as] ?? this.sluice.owner).request(operation));
  }

  /** Each table's digest, without what changes by itself or records an attempt. */
  async snapshot() {
    const { rows: tables } = await this.database.query(
      `SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`,
    );
    const digests = tables
      .map(({ tablename }) => tablename)
      .filter((table) => !['Outbox', 'TranscriptEntry', 'DailyUsage', ...COUNTED].includes(table))
      .map((table) => {
        const row = { Run: '(t.id, t.state)', SignIn: 't.hash' }[table] ?? 't';
        const where = table === 'Event' ? `WHERE type NOT IN ('action_refused', 'move_refused')` : '';
        return `(SELECT md5(string_agg(${row}::text, '' ORDER BY ${row}::text)) FROM "${table}" t ${where}) AS "${table}"`;
      });
    return (await this.database.query({ name: 'snapshot', text: `SELECT ${digests.join()}` })).rows[0];
  }

  async remove() {
    await this.database?.end();
    await this.sluice.remove();
  }
}
