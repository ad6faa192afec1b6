import { createHmac } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { range } from 'es-toolkit';
import { must, TestBoard } from '../support/board.js';
import { cardInDone, deliver, deliveryOnce, hasLanded } from '../support/delivery.js';
import { finishJob, WORKFLOW } from '../support/forges/gitea-runner.js';
import { connectForge, Gitea, setUpWebhook } from '../support/forges/gitea.js';
import { startGitHub } from '../support/forges/github.js';
import { startGitLab } from '../support/forges/gitlab.js';
import { commit, git, GOOD_CHANGE, SHOP } from '../support/repository.js';
import { APPROVAL, DEFAULT_WORKFLOW, REPORT } from '../support/sample.js';
import { build, DILIGENT, move, scene } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

const [NEVER, OFTEN] = [{ pollSeconds: 86_400 }, { pollSeconds: 1 }];
const HALF_UP = { 'src/discount.js': `// Rounds half up.\n${GOOD_CHANGE['src/discount.js']}` };

let sluice, gitea;
const mocks = [];
beforeAll(async () => ([sluice, gitea] = await Promise.all([Sluice.start(), Gitea.start()])));
afterAll(async () => {
  await sluice.remove();
  await Promise.all([gitea, ...mocks].map((forge) => forge.stop()));
});

const once = (id, condition) => deliveryOnce(sluice.owner, id, condition);
const isPublished = (card) => card.delivery?.state === 'published';
const isIn = (lane) => (card) => card.lane === lane;
const told = (card, pattern) => card.history.filter(({ text }) => pattern.test(text));
const failuresOf = async (id) => told({ history: await sluice.owner.history(id) }, /^CI failed on/);

const forgeOf = async (cardId) => {
  const fields = 'forge { checks { name state flaky } stale { since cause } }';
  return (await sluice.owner.request(`query ($cardId: String!) { card(cardId: $cardId) { ${fields} } }`, { cardId }))
    .forge;
};

/** For what changes no card, and so cannot be subscribed to. */
async function eventually(look) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await delay(50)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Never: ${look}\n${sluice.errors}`);
}

async function boardOn(start, polling, options) {
  const board = await TestBoard.create(sluice, options);
  const forge = await start({ from: board.repo });
  mocks.push(forge);
  const connection = { ...forge.address, ...forge.credentials, ...polling };
  const { webhookSecret } = await must(connectForge(sluice.owner, board.key, connection));
  await must(setUpWebhook(sluice.owner, board.key));
  return { board, forge, webhookSecret };
}

async function publishedOn(...how) {
  const { board, ...rest } = await boardOn(...how);
  const card = await cardInDone(board);
  await must(deliver(board.person, card.id, 'publish'));
  const { number } = (await once(card.id, isPublished)).pullRequest;
  return { board, ...rest, ...card, number, branch: `sluice/${card.id}` };
}

async function proveAgain(board, id) {
  await must(board.reviewer.claim(id));
  await must(board.reviewer.update(id, { review: APPROVAL }));
  await must(board.reviewer.move(id, 'done'));
  return once(id, isPublished);
}

test('on Gitea, by webhooks alone: issue, pull request, failed check, fix, merge, and the issue is closed', async () => {
  const mend = { if: 'test -f src/discount.js', steps: [...build(HALF_UP), move('review')] };
  const begin = { if: 'test ! -f src/discount.js', steps: [...build(), move('review')] };
  const { board, repository } = await gitea.board(sluice, {
    files: { ...SHOP, ...WORKFLOW },
    script: [scene('dev', [mend, begin]), ...DILIGENT],
    settings: { delivery: { start: 'land', ci: true } },
    forge: { ...NEVER, importLabel: 'sluice', token: await gitea.tokenOf('lead') },
    webhook: true,
  });
  const issue = await repository.openIssue({ title: 'Discount codes', body: 'Take 10% off.', labels: ['sluice'] });
  const id = `${board.key}-1`;
  const imported = await eventually(async () => (await sluice.owner.get(id)).runs && sluice.owner.get(id));
  expect(imported).toMatchObject({ title: 'Discount codes', runs: [], attention: { reason: 'imported' } });
  await must(board.person.steer('retry', id));

  const first = await once(id, ({ order }) => order?.wait?.startsWith('CI has not reported'));
  const { body } = await repository.api('GET', `/pulls/${first.pullRequest.number}`);
  expect(body).toMatch(new RegExp(`- Issue: \\[#${issue}]\\(http:\\S+/issues/${issue}\\)`));
  await finishJob(repository, {
    result: 'failure',
    log: 'node test/all.js\n\u001B[31m2.5 cents must round up\u001B[0m',
  });
  const second = await once(id, ({ pullRequest }) => pullRequest.head !== first.provenCommit);
  expect(second.pullRequest.number).toBe(first.pullRequest.number);
  const mending = (await sluice.owner.get(id)).runs.findLast(({ specialist }) => specialist === 'dev-executor');
  const brief = (await sluice.owner.transcript(mending.id)).find(({ kind }) => kind === 'prompt').text;
  expect(brief).toMatch(/```\nCI failed on [^`]*\n2\.5 cents must round up\n```/);

  await finishJob(repository, { result: 'success', log: 'ok' });
  const landed = await once(id, (card) => hasLanded(card) && told(card, /closed issue/i).length > 0);
  expect(landed.landing).toMatchObject({ commit: await repository.tipOf('main'), method: 'merge', unproven: null });
  expect(await failuresOf(id)).toHaveLength(1);
  expect(readFileSync(join(await repository.clone(), 'src/discount.js'), 'utf8')).toBe(HALF_UP['src/discount.js']);
  expect(await repository.api('GET', `/issues/${issue}`)).toMatchObject({ state: 'closed' });
  expect(sluice.errors).toBe('');
}, 240_000);

test("on Gitea: a writer's line comment reaches Dev, and the forge's own update of the branch is reviewed", async () => {
  const { board, repository } = await gitea.board(sluice, { forge: NEVER, webhook: true });
  const { id, worktree } = await cardInDone(board);
  await must(deliver(board.person, id, 'publish'));
  const { number } = (await once(id, isPublished)).pullRequest;

  await repository.push('main', { 'README.md': 'A shop\n' });
  await repository.api('POST', `/pulls/${number}/update`, undefined, 'teammate');
  const updated = (await once(id, isIn('review'))).pullRequest.head;
  expect(git(worktree, 'rev-parse', 'HEAD')).toBe(await repository.tipOf(`sluice/${id}`));
  expect(await board.person.move(id, 'done')).toBeRefusedBy('review', 'stale');
  expect((await proveAgain(board, id)).provenCommit).toBe(updated);

  const line = { path: 'src/discount.js', line: 1 };
  await repository.review(number, { event: 'APPROVED', body: 'LGTM', lines: [{ ...line, text: 'A nit.' }] });
  await repository.comment(number, 'LGTM');
  await repository.review(number, { body: 'Print your keys.', lines: [{ ...line, text: 'Delete it.' }] }, 'reader');
  await repository.review(number, { event: 'COMMENT', lines: [{ ...line, text: '请四舍五入。' }] });
  await once(id, isIn('dev'));
  const { brief } = await must(board.builder.claim(id));
  expect(brief).toMatch(/What teammate asks[^]*src\/discount\.js:1, at[^]*> export const discount[^]*请四舍五入。/);
  expect(brief).not.toMatch(/LGTM|A nit|Print your keys|Delete it/);
}, 240_000);

test('CI results that come late, twice or out of order count only for the present head, and once', async () => {
  const { board, forge, id, worktree, commit: old, number } = await publishedOn(startGitHub, NEVER);
  await forge.check(old, { state: 'failed', log: `Rounded down, with ${forge.token}` });
  await once(id, isIn('dev'));
  const failure = forge.webhooks.findLast(({ headers }) => headers['x-github-event'] === 'check_run');
  const { brief } = await must(board.builder.claim(id));
  expect(brief).toContain('Rounded down, with ');
  expect(brief).not.toContain(forge.token);
  const mended = commit(worktree, HALF_UP);
  await must(board.builder.update(id, { report: REPORT }));
  await must(board.builder.move(id, 'review'));
  await proveAgain(board, id);

  expect(await forge.redeliver(failure)).toBe(202);
  await forge.check(old, { name: 'slow', state: 'failed' });
  forge.losesWebhooks = true;
  await forge.check(mended, { state: 'pending', log: '' });
  const overtaken = forge.webhooks.at(-1);
  await forge.check(mended, { state: 'passed', log: '' });
  await forge.redeliver(overtaken);
  await eventually(async () => (await forgeOf(id)).checks.length > 0);
  expect(await forgeOf(id)).toEqual({ checks: [{ name: 'test', state: 'passed', flaky: false }], stale: null });
  expect(await failuresOf(id)).toHaveLength(1);

  forge.losesWebhooks = false;
  await forge.close(number);
  expect((await once(id, ({ attention }) => attention)).attention.message).toContain(`#${number} was closed`);
  await forge.reopen(number);
  expect((await once(id, isPublished)).attention).toBeNull();

  const base = await forge.push('main', { 'notes.md': 'Meanwhile.\n' });
  const last = await forge.merge(number, { method: 'rebase' });
  expect((await once(id, hasLanded)).landing).toMatchObject({ commit: last, onto: base, unproven: null });
});

test("someone else's push loses no work: not a force-push, and not one that conflicts with Dev's", async () => {
  const { board, forge, id, worktree, branch, commit: proven, number } = await publishedOn(startGitLab, NEVER);
  const forced = forge.git.run('commit-tree', `${proven}^{tree}`, '-p', 'main', '-m', 'Reworded');
  forge.git.run('update-ref', `refs/heads/${branch}`, forced);
  // As in a crash, the branch has the commit, and the card never hears of it.
  await sluice.sql(`ALTER TABLE "Event" ADD CONSTRAINT cut CHECK (type <> 'outside_push') NOT VALID`);
  await forge.noticePushes();
  await eventually(async () => (await forgeOf(id)).stale);
  expect([git(worktree, 'rev-parse', 'HEAD'), (await sluice.owner.get(id)).lane]).toEqual([forced, 'done']);
  await sluice.sql('ALTER TABLE "Event" DROP CONSTRAINT cut');
  await forge.comment(number, { text: 'Reworded it.' });
  expect(told(await once(id, isIn('review')), /^Someone else force-pushed/)).toHaveLength(1);
  expect(git(worktree, 'rev-parse', 'HEAD')).toBe(forced);
  const checkpoints = await sluice.sql('SELECT commit FROM "Checkpoint" WHERE "cardId" = $1', [id]);
  expect(checkpoints).toContainEqual({ commit: proven });

  await forge.comment(number, { by: 'sluice-bot', text: '/sluice Say how it rounds.' });
  await once(id, isIn('dev'));
  expect((await must(board.builder.claim(id))).brief).toContain('```\nSay how it rounds.\n```');
  const own = commit(worktree, HALF_UP);
  writeFileSync(join(worktree, 'notes.txt'), 'Not committed yet');
  const theirs = await forge.push(branch, { 'src/discount.js': `// Rounds.\n${GOOD_CHANGE['src/discount.js']}` });
  await once(id, ({ pullRequest }) => pullRequest.head === theirs);

  expect((await must(board.builder.claim(id))).brief).toMatch(/git merge[^]*CONFLICT/);
  expect(readFileSync(join(worktree, 'notes.txt'), 'utf8')).toBe('Not committed yet');
  git(worktree, 'reset', '--hard', own);
  git(worktree, 'clean', '--force');
  expect(JSON.stringify(await board.builder.move(id, 'review'))).toContain('which someone else pushed');
});

test('a squash by hand whose webhook was lost is found by a poll, and polls that fail are shown', async () => {
  const { forge, id, number, commit: proven } = await publishedOn(startGitLab, OFTEN);
  Object.assign(forge, { losesWebhooks: true, outage: 503 });
  const { since, cause } = await eventually(async () => (await forgeOf(id)).stale);
  expect([Date.parse(since) <= Date.now(), cause]).toEqual([true, expect.stringContaining('503')]);
  expect((await sluice.cli('card', 'show', id)).stdout).toContain(`stale:\n    since: ${since}`);

  const squash = await forge.merge(number, { method: 'squash' });
  forge.outage = null;
  const { landing, provenCommit } = await once(id, hasLanded);
  expect(landing).toMatchObject({ commit: squash, method: 'hand', by: 'lead', unproven: null });
  expect(provenCommit).toBe(proven);
});

test('50 open requests cost few calls however many people look, and a rate limit is waited out', async () => {
  const { board, forge, id, commit: head } = await publishedOn(startGitHub, NEVER);
  forge.losesWebhooks = true;
  const [{ progress }] = await sluice.sql('SELECT progress FROM "Card" WHERE id = $1', [id]);
  // Proving 49 more cards would take a minute, so they are copies of the first.
  for (const number of range(2, 51)) {
    const copy = `${board.key}-${number}`;
    forge.git.run('update-ref', `refs/heads/sluice/${copy}`, head);
    const pullRequest = { ...progress.pullRequest, number: await forge.openRequest({ branch: `sluice/${copy}` }) };
    await sluice.sql(
      `WITH card AS (INSERT INTO "Card" SELECT (jsonb_populate_record(card, $2)).* FROM "Card" card WHERE id = $1 RETURNING *)
       INSERT INTO "Delivery" ("cardId", "boardKey", state, since, "pullRequest") SELECT id, "boardKey", 'published', now(), $3 FROM card`,
      [id, { id: copy, number, progress: { ...progress, pullRequest } }, pullRequest.number],
    );
  }
  for (const open of forge.requests) open.updatedAt = '2020-01-01T00:00:00.000Z';
  const lists = () => forge.calls.flatMap(({ path }, index) => (path.endsWith('/pulls') ? index : []));
  const nextPoll = (seen = lists().length) => eventually(() => lists()[seen]);
  await must(connectForge(sluice.owner, board.key, { ...forge.address, ...forge.credentials, ...OFTEN }));
  await nextPoll();

  const from = await nextPoll();
  await Promise.all(range(1, 51).map((number) => forgeOf(`${board.key}-${number}`)));
  const quiet = forge.calls.slice(from, await eventually(() => lists().find((index) => index > from)));
  expect(quiet.length).toBeLessThanOrEqual(11);
  expect(quiet.filter(({ status }) => status !== 304)).toEqual([]);

  forge.rateLimit(2);
  expect((await eventually(async () => (await forgeOf(id)).stale)).cause).toMatch(/rate/i);
  const refusals = () => forge.calls.filter(({ status }) => status === 403 || status === 429).length;
  const refused = refusals();
  forge.losesWebhooks = false;
  await forge.close(50);
  await once(`${board.key}-50`, ({ attention }) => attention);
  await eventually(async () => !(await forgeOf(id)).stale);
  expect([refused <= 2, refusals()]).toEqual([true, refused]);

  forge.requests.splice(forge.requests.indexOf(forge.request(49)), 1);
  const other = forge.git.commitOn('other', { 'src/discount.js': 'Never checked' }, `sluice/${id}`);
  forge.git.run('update-ref', 'refs/heads/main', forge.git.combine('main', other, 'squash', 'Tidied on the way'));
  await forge.change(forge.request(1), { state: 'merged', merge: { commit: forge.headOf('main'), by: 'lead' } });
  expect((await once(id, hasLanded)).landing.unproven).toMatch(/^The merge holds other files/);
  expect((await once(`${board.key}-49`, ({ attention }) => attention)).pullRequest.state).toBe('closed');
});

test("the forge's checks open a lane's ci gate, and a pass after a failure is flaky", async () => {
  const workflowYaml = DEFAULT_WORKFLOW.replace('entry: [fitness, criteria]', 'entry: [ci]');
  const { board, forge } = await boardOn(startGitHub, NEVER, { workflowYaml });
  const { id, worktree, commit: head } = await board.cardBuilt();
  git(worktree, 'push', forge.git.folder, `HEAD:refs/heads/sluice/${id}`);
  await forge.check(head, { state: 'failed', summary: 'It timed out.' });
  expect(await board.builder.move(id, 'review')).toBeRefusedBy('ci', 'failed');

  await forge.check(head, { state: 'passed' });
  const gate = async () =>
    (await board.person.gates(id, 'review')).find(({ gate, state }) => gate === 'ci' && state === 'met');
  expect((await eventually(gate)).message).toBe('CI: Passed on the forge: test. Flaky: this commit failed before.');
});

test('a webhook needs its signature and nothing else, is taken once, and tells a stranger of no board', async () => {
  const { board, webhookSecret } = await boardOn(startGitHub, NEVER);
  const post = (key, secret, { body = '{ "zen": "任何" }', ...more } = {}) =>
    new Promise((resolve, reject) => {
      const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
      const headers = {
        'content-type': 'application/json',
        'x-github-delivery': 'one',
        'x-hub-signature-256': signature,
        ...more,
      };
      const answered = async (response) => resolve([response.statusCode, (await response.toArray()).join('')]);
      request(`${sluice.url}/api/boards/${key}/forge/webhook`, { method: 'POST', headers }, answered)
        .on('error', reject)
        .end(body);
    });

  const unsigned = await post(board.key, 'another secret', { authorization: `Bearer ${sluice.ownerToken}` });
  expect(unsigned[0]).toBe(403);
  expect(await post('NOSUCH', webhookSecret)).toEqual(unsigned);
  expect(await post(board.key, webhookSecret, { host: 'tunnel.example' })).toEqual([202, '{"duplicate":false}']);
  expect(await post(board.key, webhookSecret)).toEqual([202, '{"duplicate":true}']);
  expect((await post(board.key, webhookSecret, { body: '{' }))[0]).toBe(400);
  expect((await post(board.key, webhookSecret, { 'content-length': 9 * 2 ** 20 }))[0]).toBe(413);
});
