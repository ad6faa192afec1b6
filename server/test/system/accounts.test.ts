import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { account, codeOf, CookieClient, invite, PASSWORD } from '../support/accounts.js';
import { must, TestBoard } from '../support/board.js';
import { GraphqlClient } from '../support/clients.js';
import { Latch } from '../support/latch.js';
import { READY, scene } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

const ANOTHER_PASSWORD = '一个足够长而且好记的新密码';
const CHANGES = 'subscription ($key: String!) { cardChanged(boardId: $key) { card { id } } }';

let sluice, shop, docs;
beforeAll(async () => {
  sluice = await Sluice.start({ SLUICE_TRUSTED_PROXIES: '127.0.0.1' });
  [shop, docs] = [(await TestBoard.create(sluice)).key, (await TestBoard.create(sluice)).key];
});
afterAll(() => sluice.remove());

const call = (client, field, args = {}, selection = '__typename') => {
  const given = Object.entries(args).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const list = given.length > 0 ? `(${given.join()})` : '';
  return client.request(`mutation { ${field}${list} { ${selection} ... on Refusal { code message } } }`);
};
const tokenBy = async (client, role, boardId) => {
  const args = { name: `${role} token`, role, boardId };
  const { id, token } = await must(call(client, 'createToken', args, '... on NewToken { id token }'));
  return Object.assign(new GraphqlClient(sluice.url, token), { id });
};
const works = async (client) => !(await client.request('{ me { id } }')).error;
const browserAt = (address = '192.0.2.1') => new CookieClient(sluice.url, { 'x-forwarded-for': address });
const signedIn = async ({ email }, password = PASSWORD) => {
  const browser = browserAt();
  await must(browser.auth('sign-in', { email, password }));
  return browser;
};

/** Waits for the greeting. `ending` is then the close code, or else the next message. */
async function watching(subscription) {
  expect((await subscription.next()).value.errors).toBeUndefined();
  return { ending: subscription.next().catch(({ code }) => code) };
}

test("a person's role differs by board, and their name outlives their account", async () => {
  const person = await account(sluice, '评审员', { [shop]: 'member', [docs]: 'viewer' });
  const outsider = await account(sluice, 'outsider', { [docs]: 'admin' });
  const { id } = await must(person.create(shop, { title: 'Mine' }));

  expect(await person.request('{ boards { role } }')).toEqual([{ role: 'member' }, { role: 'viewer' }]);
  expect((await person.create(docs, { title: 'No' })).error.message).toBe('A viewer cannot change cards.');
  expect((await outsider.get(id)).error.message).toMatch(`You are not on the board ${shop}`);
  const namesake = await sluice.token('member', { name: '评审员' });
  const { people } = await person.request(`{ board(key: "${shop}") { people { id name } } }`);
  expect(people.filter(({ name }) => name === '评审员')).toEqual([{ id: person.id, name: '评审员' }]);
  const assigned = await sluice.cli('card', 'assign', id, 'me', '--json', { env: { SLUICE_TOKEN: namesake } });
  expect(assigned.json).toMatchObject({ assignee: { id: person.id, name: '评审员' } });
  expect((await call(outsider, 'changeName', { name: ' ＯＷＮＥＲ ' })).error.code).toBe('conflict');
  expect((await call(outsider, 'changeName', { name: 'a@b' })).error.code).toBe('invalid');

  expect((await sluice.cli('person', 'remove', person.email.toUpperCase(), '--json')).json.name).toBe('评审员');
  expect(await works(person)).toBe(false);
  expect((await sluice.owner.history(id))[0].by).toBe('评审员');
});

test('an invitation works once, in time, and within the power of its maker', async () => {
  const lead = await account(sluice, 'lead', { [shop]: 'admin', [docs]: 'member' });
  for (const board of [docs, null])
    expect((await invite(lead, 'a@example.com', 'admin', board)).error.code).toBe('forbidden');
  expect((await invite(lead, 'no address', 'member', shop)).error.code).toBe('invalid');
  expect((await invite(lead, 'a@example.com', 'agent', shop)).error.code).toBe('invalid');

  const accept = (code, name, password = PASSWORD) => browserAt().auth('invitation/accept', { code, name, password });
  const code = codeOf(
    (await sluice.cli('person', 'invite', 'New@Example.com', '--role', 'viewer', '--board', shop, '--json')).json,
  );
  expect((await accept(code, 'newcomer', 'short')).error.message).toMatch('at least 12');
  expect((await accept(code, 'LEAD')).error.message).toMatch('already goes by');
  const rivals = await Promise.all([accept(code, 'first'), accept(code, 'second')]);
  expect(rivals.filter(({ error }) => !error)).toHaveLength(1);
  const [{ passwordHash }] = await sluice.sql(`SELECT * FROM "Account" WHERE email = 'new@example.com'`);
  expect(passwordHash).toMatch(/^\$argon2id\$/);

  const late = await invite(lead, 'late@example.com', 'member', shop);
  await sluice.sql('UPDATE "Invitation" SET "expiresAt" = now() WHERE id = $1', [late.id]);
  expect((await accept(codeOf(late), 'late')).error.status).toBe(404);
});

test("a board's admin cannot take an account over, with an invitation or otherwise", async () => {
  const admin = await account(sluice, 'shop admin', { [shop]: 'admin' });
  const victim = await account(sluice, 'docs admin', { [docs]: 'admin' });
  const person = victim.email;
  expect((await call(admin, 'setRole', { boardId: shop, person, role: 'viewer' })).error.code).toBe('not_found');

  const code = codeOf(await invite(admin, person, 'viewer', shop));
  expect((await admin.auth('invitation', { code })).needs).toBe('sign-in');
  expect((await admin.auth('invitation/accept', { code, name: 'mine', password: ANOTHER_PASSWORD })).error.status).toBe(
    403,
  );
  await must(victim.auth('invitation/accept', { code }));
  expect(await victim.request('{ boards { role } }')).toEqual([{ role: 'viewer' }, { role: 'admin' }]);

  for (const field of ['createPasswordReset', 'removeAccount', 'signOutAccount'])
    expect((await call(admin, field, { person })).error.code).toBe('forbidden');
  expect((await call(admin, 'createSignInLink')).error.code).toBe('forbidden');
});

test("a board's admin cannot let its commands out of the sandbox", async () => {
  const { key } = await TestBoard.create(sluice);
  const configure = (client, change) => call(client, 'configureBoard', { key, ...change });
  const settingsYaml = 'sandbox: { readable: [/usr/share], hidden: [/etc/hostname] }';
  await must(configure(sluice.owner, { executor: 'sandbox', settingsYaml }));
  const admin = await account(sluice, 'boxed admin', { [key]: 'admin' });

  for (const client of [admin, await tokenBy(admin, 'admin', key)]) {
    for (const change of [
      { executor: 'host' },
      { settingsYaml: 'sandbox: { writable: [/usr/share] }' },
      { settingsYaml: 'sandbox: { readable: [/no/such/file] }' },
      { settingsYaml: 'sandbox: null' },
    ])
      expect((await configure(client, change)).error?.message).toMatch('an admin of the whole server');
  }
  await must(configure(admin, { executor: 'sandbox', settingsYaml, maxRuns: 2 }));
});

test('lowering a role closes sockets, and ends what the person made with it', async () => {
  const admin = await account(sluice, 'twice admin', { [shop]: 'admin', [docs]: 'admin' });
  const [made, kept] = [await tokenBy(admin, 'admin', shop), await tokenBy(admin, 'ci', docs)];
  const madeInTurn = await tokenBy(made, 'member', shop);
  const code = codeOf(await invite(made, 'friend@example.com', 'admin', shop));
  const sockets = [
    await watching(admin.subscribe(CHANGES, { key: shop })),
    await watching(sluice.subscribe(CHANGES, { key: shop }, madeInTurn.token)),
  ];

  expect((await sluice.cli('person', 'role', admin.email, 'viewer', '--board', shop, '--json')).json.role).toBe(
    'viewer',
  );
  await must(sluice.owner.create(shop, { title: 'Unheard' }));

  expect(await Promise.all(sockets.map(({ ending }) => ending))).toEqual([4205, 4205]);
  expect(await Promise.all([admin, made, madeInTurn, kept].map(works))).toEqual([true, false, false, true]);
  expect((await browserAt().auth('invitation', { code })).error.status).toBe(404);

  await must(call(sluice.owner, 'removeMember', { boardId: shop, person: admin.id }));
  const refused = admin.subscribe(CHANGES, { key: shop });
  expect(JSON.stringify(await refused.next().catch((errors) => errors))).toMatch('You are not on the board');
  await refused.return();
});

test('a session ends when it is revoked, expires, or the password changes or is reset', async () => {
  const person = await account(sluice, 'teammate', { [shop]: 'member' });
  const stranger = await account(sluice, 'stranger', { [shop]: 'admin' });
  const idOf = async (browser) =>
    (await browser.request('{ mySessions { id isCurrent } }')).find((one) => one.isCurrent).id;
  const [revoked, expiring, outdated] = [await signedIn(person), await signedIn(person), await signedIn(person)];
  const soon = `UPDATE "SignIn" SET "expiresAt" = now() + interval '1 second' WHERE hash = $1`;
  const [first, last] = [
    await watching(revoked.subscribe(CHANGES, { key: shop })),
    await watching(outdated.subscribe(CHANGES, { key: shop })),
  ];

  const id = await idOf(revoked);
  expect((await call(stranger, 'revokeSession', { id })).error.code).toBe('not_found');
  await sluice.sql(soon, [await idOf(expiring)]);
  await must(call(person, 'revokeSession', { id }));
  expect([await first.ending, await works(revoked)]).toEqual([4205, false]);

  const expiry = expiring.subscribe(CHANGES, { key: shop });
  await expect(expiry.next().then(() => expiry.next())).rejects.toMatchObject({ code: expect.any(Number) });

  expect((await call(person, 'changePassword', { present: 'a guess', password: ANOTHER_PASSWORD })).error.code).toBe(
    'forbidden',
  );
  await must(call(person, 'changePassword', { present: PASSWORD, password: ANOTHER_PASSWORD }));
  expect([await last.ending, await works(outdated), await works(person)]).toEqual([4205, false, true]);

  const code = codeOf((await sluice.cli('person', 'reset', person.email, '--json')).json);
  const returning = browserAt();
  await must(returning.auth('reset/accept', { code, password: PASSWORD }));
  expect([await works(person), await works(returning)]).toEqual([false, true]);
  expect((await browserAt().auth('reset/accept', { code, password: ANOTHER_PASSWORD })).error.status).toBe(404);

  const copy = Object.assign(browserAt(), { cookies: new Map(returning.cookies) });
  await must(returning.auth('sign-out'));
  expect(await works(copy)).toBe(false);
});

test("a run's socket ends with the run", async () => {
  const latch = await Latch.create();
  const file = join(sluice.shared, 'token');
  const script = [scene('dev', [{ run: `printf %s "$SLUICE_TOKEN" > ${file}` }, { run: latch.command }])];
  const board = await TestBoard.create(sluice, { script });
  const id = await board.card(READY);
  await latch.reached();
  const runId = (await sluice.owner.get(id)).runs[0].id;
  const transcript = sluice.subscribe(
    `subscription { transcriptGrew(runId: "${runId}") { __typename } }`,
    {},
    readFileSync(file, 'utf8'),
  );
  expect((await transcript.next()).value.errors).toBeUndefined();

  await must(board.person.steer('stop', id));

  const drain = async () => (await transcript.next()).done || drain();
  await expect(drain()).rejects.toMatchObject({ code: 4205 });
});

test('guessing is limited, tells nothing of who has an account, and does not lock its owner out', async () => {
  const person = await account(sluice, 'target', { [shop]: 'viewer' });
  const guess = (address, email, password = 'a wrong password') =>
    browserAt(address).auth('sign-in', { email, password });
  const guesses = async (count, send) =>
    (await Promise.all(Array.from({ length: count }, (_, index) => send(index))))
      .map(({ error }) => error.status)
      .sort();

  expect(await guess('192.0.2.2', 'nobody@example.com')).toEqual(await guess('192.0.2.2', person.email));
  for (const email of [person.email, 'nobody@example.com'])
    expect(await guesses(7, (index) => guess(`2001:db8::${index}`, email))).toEqual([
      403, 403, 403, 403, 403, 429, 429,
    ]);
  expect((await guess('2001:db8::1', person.email, PASSWORD)).error.message).toMatch('Try again in 15 minutes');
  await signedIn({ email: person.email.toUpperCase() });

  expect(await guesses(15, (index) => guess(`198.51.100.${index}`, person.email))).toContain(429);
  expect((await guess('203.0.113.1', person.email, PASSWORD)).error.status).toBe(429);
  await must(person.auth('sign-out'));
  await must(person.auth('sign-in', { email: person.email, password: PASSWORD }));

  expect((await guesses(31, (index) => guess('203.0.113.2', `${index}\0@example.com`))).slice(-2)).toEqual([403, 429]);
  expect((await browserAt().auth('sign-in', { email: { not: '' }, password: 1 })).error.status).toBe(403);
  expect(sluice.errors).toBe('');
});
