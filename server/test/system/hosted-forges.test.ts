import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { openForge } from '../../src/infra/forges/forges.js';
import { readWebhook } from '../../src/infra/forges/webhooks.js';
import { forgeContract } from '../support/forges/contract.js';
import { startGitHub } from '../support/forges/github.js';
import { startGitLab } from '../support/forges/gitlab.js';
import { listen } from '../support/forges/mock-server.js';

const { jest } = import.meta;

const WANTED = { branch: 'card', base: 'main', title: 'Add a discount', body: 'Proven.' };

let mock, forge;
afterEach(() => {
  jest.restoreAllMocks();
  return mock.stop();
});

const connect = (credentials = (mock.app ?? mock).credentials) => openForge(mock.address, credentials);

async function begin(starting) {
  mock = await starting;
  forge = connect();
}

async function published() {
  await mock.push('card', { 'NOTES.md': 'A change\n' });
  return forge.publish(WANTED);
}

const statesOn = async (commit) => Object.fromEntries((await forge.checks(commit)).map((it) => [it.name, it.state]));

test.each([
  ['GitHub, with a token,', () => startGitHub()],
  ['GitHub Enterprise Server, as an App,', () => startGitHub({ edition: 'ghes-3.17', app: true })],
  ['GitLab', () => startGitLab()],
])('%s keeps the contract at one item a page', async (_, start) => {
  await begin(start());
  mock.pageSize = 1;
  await forgeContract(forge, mock);
});

describe.each([
  ['GitHub', startGitHub],
  ['GitLab', startGitLab],
])('%s', (_, start) => {
  beforeEach(() => begin(start()));

  test('two servers that publish at once make one request, and a fork is not taken for it', async () => {
    await mock.push('card', { 'NOTES.md': 'A change\n' });
    await mock.openRequest({ branch: 'card', by: 'outsider', isFromFork: true });
    const long = { ...WANTED, title: '🎉'.repeat(200), body: 'x'.repeat(70_000) };
    const both = await Promise.all([forge.publish(long), connect().publish(long)]);

    expect(both.map(({ number, title }) => [number, title.isWellFormed()])).toEqual([
      [2, true],
      [2, true],
    ]);
    expect(mock.calls.filter(({ method }) => method === 'POST')).toHaveLength(2);
    expect(await forge.openPullRequests()).toMatchObject([{ number: 2 }]);
  });

  test('an unchanged poll is answered by 304 alone, and none is sent during a rate limit', async () => {
    const { number, head } = await published();
    for (let count = 0; count < 230; count++) await mock.comment(number, { text: `${count}` });
    const poll = () => Promise.all([forge.remarks(number), forge.checks(head), forge.openPullRequests()]);
    const first = await poll();
    expect(first[0].map(({ text }) => Number(text))).toEqual([...Array(230).keys()]);
    mock.calls = [];
    expect(await poll()).toEqual(first);
    expect(new Set(mock.calls.map(({ status }) => status))).toEqual(new Set([304]));

    for (const secondary of [false, true]) {
      mock.rateLimit(120, { secondary });
      const { limitedUntil } = await forge.pullRequest(number).catch((error) => error);
      mock.calls = [];
      await expect(forge.publish(WANTED)).rejects.toMatchObject({ limitedUntil });
      expect(mock.calls).toEqual([]);
      jest.spyOn(Date, 'now').mockReturnValue(limitedUntil);
      expect(await forge.pullRequest(number)).toMatchObject({ number });
    }
  });

  test('subscribing twice makes one webhook, whose deliveries say where to look', async () => {
    const heard = [];
    const receiver = await listen(({ headers, body }) => {
      heard.push(readWebhook(mock.address.kind, 'new', headers, body));
      return {};
    });
    try {
      const { number } = await published();
      await Promise.all(['old', 'new'].map((secret) => forge.subscribe(receiver.url, secret)));
      const commit = await mock.push('card');
      await mock.check(commit, { state: 'failed', log: 'No.' });
      await mock.comment(number, { text: 'Why?' });
      const issue = await mock.openIssue({ title: 'More' });
      await mock.redeliver();

      const request = { about: 'pull_request', number };
      const hints = heard.flatMap((webhook) => webhook.hints);
      expect(hints.slice(0, 2)).toEqual(expect.arrayContaining([{ about: 'branch', branch: 'card' }, request]));
      expect(hints.slice(2, 5)).toEqual([{ about: 'commit', commit }, request, { about: 'issue', number: issue }]);
      expect(heard.slice(5)).toEqual([heard[4]]);
    } finally {
      await receiver.close();
    }
  });
});

describe('GitHub', () => {
  test('checks, reviews and issues of every kind', async () => {
    await begin(startGitHub());
    const { number, head } = await published();
    const job = (name, state, more = {}) => mock.check(head, { name, state, log: 'Output', ...more });
    for (const conclusion of ['neutral', 'skipped', 'timed_out', 'action_required', 'cancelled']) {
      await job(conclusion, 'failed', { conclusion });
    }
    await job('rerun', 'failed');
    await job('rerun', 'passed');
    await job('namesake', 'failed', { workflow: 2 });
    await job('namesake', 'passed', { workflow: 3 });
    await job('scan', 'failed', { app: 'scanner', log: 'One finding' });
    expect(await statesOn(head)).toEqual({
      ...{ neutral: 'passed', skipped: 'passed', timed_out: 'failed', action_required: 'pending' },
      ...{ cancelled: 'cancelled', rerun: 'passed', namesake: 'failed', scan: 'failed' },
    });
    expect(await forge.logOf((await forge.checks(head)).find(({ name }) => name === 'scan'))).toBe('One finding');

    // A fine-grained token sees the same, but for other apps' check runs.
    const butForApps = (await forge.checks(head)).filter(({ name }) => name !== 'scan');
    const fineGrained = connect({ token: mock.fineGrained.token });
    expect(await fineGrained.checks(head)).toEqual(butForApps);
    expect(await fineGrained.logOf(butForApps[0])).toBe('Output');
    delete mock.fineGrained.permissions.actions;
    mock.calls = [];
    await expect(fineGrained.checks(head)).rejects.toThrow('actions=read');
    expect(mock.calls).toHaveLength(1);

    const comments = [{ path: 'NOTES.md', line: 1, text: 'Unsaid' }];
    for (const state of ['PENDING', 'DISMISSED']) {
      await mock.review(number, { verdict: 'changes_requested', text: 'Unsaid', comments, state });
    }
    await mock.comment(number, { by: null, path: 'NOTES.md', line: 1, text: 'By a deleted account' });
    await mock.review(number, { verdict: 'approved' });
    expect(await forge.remarks(number)).toMatchObject([{ kind: 'line', author: '' }, { kind: 'approved' }]);

    expect(await forge.issue(number)).toBeNull();
    mock.mergeBlock = 'At least 1 approving review is required.';
    const outcome = await forge.merge(number, { head, method: 'merge', message: 'Merge' });
    expect(outcome).toEqual({ outcome: 'refused', why: 'At least 1 approving review is required' });
  });

  test("an App's token covers one repository, is shared, and is renewed before it ends or when it is revoked", async () => {
    await begin(startGitHub({ app: true }));
    const { app } = mock;
    Object.assign(app.permissions, { issues: 'read', actions: 'write' });
    delete app.permissions.workflows;
    const [{ password }] = await Promise.all([forge.gitLogin(), forge.repository(), forge.openPullRequests()]);
    expect(app.tokens).toMatchObject([{ token: password, repositories: ['shop'] }]);
    expect(app.tokens[0].permissions).toEqual({
      ...{ metadata: 'read', checks: 'read', actions: 'read', issues: 'read' },
      ...{ contents: 'write', pull_requests: 'write', statuses: 'write', repository_hooks: 'write' },
    });
    await expect(forge.closeIssue(await mock.openIssue({ title: 'One' }), 'Done')).rejects.toThrow('issues=write');

    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 51 * 60_000);
    expect((await forge.gitLogin()).password).toBe(app.tokens[1].token);
    app.tokens = [];
    await expect(forge.repository()).rejects.toMatchObject({ status: 401 });
    expect(await forge.repository()).toMatchObject({ canPush: true });

    app.permissions.contents = 'read';
    await expect(connect().repository()).rejects.toThrow('lacks contents (write)');
    app.isInstalled = false;
    await expect(connect().repository()).rejects.toThrow('not installed on team/shop');
  });

  test("an App's key is read however it was saved, and a wrong one is named", async () => {
    await begin(startGitHub({ app: true }));
    const pkcs1 = mock.app.credentials.privateKey;
    const asPkcs8 = (key, more = {}) => key.export({ type: 'pkcs8', format: 'pem', ...more });
    const key = createPrivateKey(pkcs1);
    const using = (privateKey) => connect({ appId: '42', privateKey }).gitLogin();
    const saved = [pkcs1, asPkcs8(key)].flatMap((pem) => [
      `\uFEFF${pem.replaceAll('\n', '\r\n')}`,
      JSON.stringify(pem),
      pem.replaceAll('\n', ' '),
      Buffer.from(`\uFEFF${pem}`, 'utf16le').toString(),
    ]);
    for (const text of saved) await using(text);
    expect(mock.app.tokens).toHaveLength(saved.length);

    const lock = { cipher: 'aes-128-cbc', passphrase: 'hush' };
    await expect(using('a client secret')).rejects.toThrow('not a private key');
    await expect(using(pkcs1.slice(0, 200) + pkcs1.slice(-100))).rejects.toThrow('damaged');
    await expect(using(asPkcs8(key, lock))).rejects.toThrow('passphrase');
    await expect(using(asPkcs8(key, { ...lock, type: 'pkcs1' }))).rejects.toThrow('passphrase');
    await expect(using(asPkcs8(generateKeyPairSync('ed25519').privateKey))).rejects.toThrow('not an RSA key');
    const another = generateKeyPairSync('rsa', { modulusLength: 1024 }).privateKey;
    await expect(using(asPkcs8(another))).rejects.toThrow('401');
  });
});

describe('GitLab', () => {
  beforeEach(() => begin(startGitLab()));

  test('jobs of every kind, and those of a merged results pipeline', async () => {
    const { number, head } = await published();
    const job = (name, status, mayFail = false, commit = head) => mock.check(commit, { name, status, mayFail });
    await job('may fail', 'failed', true);
    await job('optional', 'manual', true);
    await job('blocking', 'manual');
    await job('later', 'created');
    await job('stopped', 'canceled');
    await job('retried', 'failed');
    await job('retried', 'success');
    const trial = (mock.request(number).pipeline = mock.git.combine('main', head, 'merge', 'A trial'));
    await job('merged', 'failed', false, trial);
    expect(await statesOn(head)).toEqual({
      ...{ 'may fail': 'passed', optional: 'passed', blocking: 'pending', later: 'pending' },
      ...{ stopped: 'cancelled', retried: 'passed', merged: 'failed' },
    });
    expect(await statesOn(await mock.push('card'))).toEqual({});
  });

  test('quick actions stay text', async () => {
    const body = '/merge\nText\r\n/close\n/\rapprove\n/LABEL ~bug\n/usr/bin/env node\nand/or';
    await mock.push('card', { 'NOTES.md': 'A change\n' });
    await forge.publish({ ...WANTED, body });
    await forge.publish({ ...WANTED, body });
    await forge.closeIssue(await mock.openIssue({ title: 'One' }), '/reopen');

    expect(mock.quickActions).toEqual([]);
    expect(mock.request(1).body).toBe('\\/merge\nText\n\\/close\n\\/approve\n\\/LABEL ~bug\n/usr/bin/env node\nand/or');
    expect(mock.calls.filter(({ method, path }) => method === 'PUT' && path.includes('merge_requests'))).toEqual([]);
  });

  test('what is private stays out, and a second request for changes is new', async () => {
    const { number } = await published();
    await mock.comment(number, { text: 'Between us', internal: true });
    await mock.review(number, { verdict: 'changes_requested' });
    const before = await forge.remarks(number);
    await mock.review(number, { verdict: 'changes_requested' });
    expect(before).toMatchObject([{ kind: 'changes_requested' }]);
    expect((await forge.remarks(number))[0].id).not.toBe(before[0].id);

    await mock.openIssue({ title: 'A hole', labels: ['sluice'], isConfidential: true });
    await mock.openIssue({ title: 'Other', labels: ['other'] });
    expect([await forge.openIssues('sluice'), await forge.openIssues('Any')]).toEqual([[], []]);
    expect([await forge.canWrite('reporter'), await forge.canWrite('')]).toEqual([false, false]);
  });

  test('a refused merge says why, an undecided one is tried again, and a fast-forward lands the head', async () => {
    const { number, head } = await published();
    const merge = () => forge.merge(number, { head, method: 'merge', message: 'Merge' });
    mock.mergeBlock = 'not_approved';
    expect(await merge()).toEqual({ outcome: 'refused', why: 'GitLab says: not approved' });
    mock.mergeBlock = 'checking';
    await expect(merge()).rejects.toThrow('still working out');
    mock.writers.delete('sluice-bot');
    expect((await merge()).why).toBe("The token's role may not merge into main");
    expect((await forge.repository()).canPush).toBe(false);

    await mock.merge(number, { method: 'fast-forward' });
    expect((await forge.pullRequest(number)).merge).toEqual({ commit: head, by: 'lead' });
  });
});
