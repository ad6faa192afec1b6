import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { must, TestBoard } from '../support/board.js';
import { cardInDone, deliver, deliveryOnce, hasLanded } from '../support/delivery.js';
import { connectForge, Gitea } from '../support/forges/gitea.js';
import { startGitHub } from '../support/forges/github.js';
import { startGitLab } from '../support/forges/gitlab.js';
import { Relay } from '../support/forges/relay.js';
import { Latch } from '../support/latch.js';
import { verifyReceipt } from '../support/receipts.js';
import { commit, fitnessFile, git, GOOD_CHANGE, SHOP, UNIT_TESTS } from '../support/repository.js';
import { APPROVAL, REPORT } from '../support/sample.js';
import { DILIGENT, READY, scene, update } from '../support/scenes.js';
import { Sluice } from '../support/sluice.js';

const [PUSH, OPEN, STATUS] = [/^POST .*git-receive-pack$/, /^POST .*\/pulls$/, /^POST .*\/statuses\//];
const [MERGE, POLL] = [/^POST .*\/merge$/, /^GET .*\/pulls$/];

let sluice, gitea, relay, mock;
beforeAll(async () => {
  [sluice, gitea] = await Promise.all([Sluice.start({ SLUICE_PUBLIC_URL: 'https://sluice.example' }), Gitea.start()]);
});
beforeEach(async () => (relay = await Relay.to(gitea.url)));
afterEach(async () => {
  relay.close();
  await mock?.stop().finally(() => (mock = undefined));
});
afterAll(() => Promise.all([sluice.remove(), gitea.stop()]));

async function connected({ pollSeconds = 3600, ...options } = {}) {
  const { board, repository } = await gitea.board(sluice, options);
  const address = { ...repository.address, url: relay.url, token: gitea.token, pollSeconds };
  await must(connectForge(sluice.owner, board.key, address));
  return { board, repository };
}

const once = (id, condition) => deliveryOnce(sluice.owner, id, condition);
const isPublished = (card) => card.delivery?.state === 'published';
const asksPerson = (card) => card.attention;
const isRefused = ({ order }) => order?.wait?.startsWith('The forge will not merge #1');
const publish = (id, condition = isPublished) =>
  must(deliver(sluice.owner, id, 'publish')).then(() => once(id, condition));
const gatesOn = async (repository, head) =>
  (await repository.api('GET', `/commits/${head}/status`)).statuses?.find(({ context }) => context === 'sluice/gates')
    ?.status;
const told = (card, pattern) => card.history.filter(({ text }) => pattern.test(text));

test('pr-publisher writes the opening without a credential, and the server adds the proof', async () => {
  const [latch, seen] = [await Latch.create(), join(sluice.shared, 'seen')];
  const look = { run: `(env; git config --list --show-origin; git remote -v) > ${seen}; ${latch.command}` };
  const summary = `Prices take a discount. Fixes #1, thanks @teammate <img src=x> ${gitea.token}`;
  const { board, repository } = await connected({
    script: [scene('done', [look, update({ summary })]), ...DILIGENT],
    settings: { delivery: { start: 'publish' } },
  });
  const issue = await repository.openIssue({ title: 'Something else' });
  const id = await board.card({ ...READY, title: 'WIP: closes #1' });

  await latch.reached();
  await once(id, ({ activity }) => activity.startsWith('Waiting for pr-publisher to write the description'));
  expect(relay.count(PUSH)).toBe(0);
  latch.open();
  const { pullRequest, provenCommit } = await once(id, isPublished);

  const { body, head } = await repository.api('GET', `/pulls/${pullRequest.number}`);
  expect(head).toMatchObject({ ref: `sluice/${id}`, sha: provenCommit });
  expect(body).toMatch(/^Prices take a discount\./);
  expect(body).toContain('Red without the change, then green: `node test/discount.test.js`');
  expect(body).toContain('Reviewer: met. The test covers the stated example.');
  expect(body).toContain('`unit_tests` passed');
  expect(body).toContain(`(https://sluice.example/?board=${board.key}&card=${id})`);
  expect(await gatesOn(repository, provenCommit)).toBe('success');
  expect(readFileSync(seen, 'utf8')).toContain('SLUICE_TOKEN=');
  for (const secret of [gitea.token, btoa(`sluice-bot:${gitea.token}`), 'extraheader'])
    expect(readFileSync(seen, 'utf8') + body).not.toContain(secret);
  expect((await repository.api('GET', `/issues/${issue}/timeline`)) ?? []).toEqual([]);

  await must(deliver(board.person, id));
  await once(id, hasLanded);
  expect(await repository.api('GET', `/issues/${issue}`)).toMatchObject({ state: 'open' });
});

test("one request follows the card through a send-back, and nobody's commits are overwritten", async () => {
  const { board, repository } = await connected();
  const { id, worktree, commit: first } = await cardInDone(board);
  const foreign = await repository.push(`sluice/${id}`, { 'notes.md': 'Mine.\n' });
  expect((await publish(id, asksPerson)).attention.message).toMatch(/already has a branch .* not this card's/);
  expect(await repository.tipOf(`sluice/${id}`)).toBe(foreign);

  await repository.api('DELETE', `/branches/sluice/${id}`);
  const [{ pullRequest }] = await Promise.all([publish(id), publish(id), publish(id)]);
  const path = `/pulls/${pullRequest.number}`;
  await Promise.all([relay.after(/^PATCH/), must(board.person.update(id, { summary: 'A later summary.' }))]);
  expect((await repository.api('GET', path)).body).toMatch(/^A later summary\./);

  await Promise.all([relay.after(STATUS), must(board.person.move(id, 'dev', { reason: 'Say that it is cents.' }))]);
  expect(await gatesOn(repository, first)).toBe('pending');
  await must(board.builder.claim(id));
  git(worktree, 'reset', '--soft', 'HEAD~');
  const second = commit(worktree, { 'src/discount.js': `// Cents.\n${GOOD_CHANGE['src/discount.js']}` });
  await must(board.builder.update(id, { report: REPORT }));
  await must(board.builder.move(id, 'review'));
  await must(board.reviewer.claim(id));
  await must(board.reviewer.update(id, { review: APPROVAL }));
  await must(board.reviewer.move(id, 'done'));

  expect((await once(id, isPublished)).pullRequest).toMatchObject({ number: pullRequest.number, head: second });
  expect((await repository.api('GET', path)).body).toContain(`Proven commit: ${second}`);
  expect([await gatesOn(repository, first), await gatesOn(repository, second)]).toEqual(['pending', 'success']);
  expect([relay.count(OPEN), relay.count(STATUS)]).toEqual([1, 3]);

  // Nothing tells Sluice of this before it has more to say.
  await repository.close(pullRequest.number);
  await must(board.person.update(id, { summary: 'Another.' }));
  await once(id, asksPerson);
  expect(relay.count(OPEN)).toBe(1);
  expect((await publish(id)).pullRequest).toMatchObject({ number: pullRequest.number + 1, state: 'open' });
});

test('killed after it opens the request, and after the forge merges, the server makes one of each', async () => {
  const { board, repository } = await connected({ pollSeconds: 1, settings: { delivery: { method: 'squash' } } });
  const { id } = await cardInDone(board);
  const base = await repository.tipOf('main');

  const killedAtMerge = relay.after(MERGE, async () => {
    // Gitea may have answered that it is still checking the request.
    if ((await repository.tipOf('main')) === base) await repository.merge(1, 'squash');
    await sluice.stop('SIGKILL');
  });
  await Promise.all([relay.after(OPEN, () => sluice.stop('SIGKILL')), deliver(board.person, id)]);
  await sluice.up();
  await killedAtMerge;
  await sluice.up();
  const card = await once(id, hasLanded);

  expect(card.landing).toMatchObject({
    commit: await repository.tipOf('main'),
    onto: base,
    method: 'squash',
    unproven: null,
  });
  expect(git(await repository.clone(), 'log', '--format=%(trailers:key=Sluice-Card)').trim()).toBe(
    `Sluice-Card: ${id}`,
  );
  expect([relay.count(OPEN), told(card, /landed as/).length]).toEqual([1, 1]);
});

test('a landing waits for checks and a required review at the cost of the poll, and its checks run once', async () => {
  const tally = join(sluice.shared, 'tally');
  const files = { ...SHOP, 'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command: `echo >> ${tally}` }) };
  const { board, repository } = await connected({ files, pollSeconds: 1 });
  const { id, commit: head } = await cardInDone(board);
  const base = await repository.push('main', { 'notes.md': 'Meanwhile.\n' });
  const protection = { required_approvals: 1, enable_status_check: true, status_check_contexts: ['sluice/gates'] };
  await repository.api('POST', '/branch_protections', {
    rule_name: 'main',
    ...protection,
    block_admin_merge_override: true,
  });
  const { pullRequest } = await publish(id);
  await repository.report(head, 'e2e', 'pending');

  await must(deliver(board.person, id));
  await once(id, ({ activity }) => activity === "Waiting for the forge's checks: e2e (pending).");
  await repository.report(head, 'e2e', 'success');
  expect((await once(id, isRefused)).order.wait).toMatch(/will not merge #1: .*approvals/);

  const spent = () => [relay.count(MERGE), relay.count(/info\/refs/), readFileSync(tally, 'utf8')];
  const before = spent();
  await relay.sees(POLL, 2);
  expect(spent()).toEqual(before);
  await repository.review(pullRequest.number, { event: 'APPROVED' });
  const card = await once(id, hasLanded);

  expect(card.landing).toMatchObject({ onto: base, method: 'merge', by: 'member', unproven: null });
  expect(readFileSync(tally, 'utf8')).toBe(before[2]);
  expect((await verifyReceipt(sluice, id, await repository.clone())).statement.predicate).toMatchObject({
    repository: { url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:/) },
    ci: { outcome: 'passed', checks: [{ name: 'e2e', state: 'passed', flaky: false }] },
    landing: { parent: base, pullRequest: { number: 1 } },
  });
});

test('a base that moves in the instant before the merge makes the landing unproven', async () => {
  const { board, repository } = await connected();
  const { id } = await cardInDone(board);

  void relay.before(MERGE, () => repository.push('main', { 'notes.md': 'Just in time.\n' }));
  await must(deliver(board.person, id));

  expect((await once(id, hasLanded)).landing.unproven).toMatch(/^main moved from .* never checked together/);
  expect((await verifyReceipt(sluice, id, await repository.clone())).error.code).toBe('unproven');
});

test.each([
  ['GitHub', startGitHub, 'merge'],
  ['GitLab', startGitLab, 'squash'],
])('on the mock of %s, a card lands through a rate limit and a refusal', async (_, start, method) => {
  const board = await TestBoard.create(sluice, { settings: { delivery: { method } } });
  const forge = (mock = await start({ from: board.repo }));
  await must(connectForge(sluice.owner, board.key, { ...forge.address, ...forge.credentials, pollSeconds: 3600 }));
  const { id, commit: head } = await cardInDone(board);
  await must(board.person.update(id, { summary: 'Done.\n/merge\n\n/close' }));
  forge.mergeBlock = 'A review is required.';
  forge.rateLimit(1);

  await must(deliver(board.person, id));
  const { pullRequest } = await once(id, isRefused);
  expect(forge.calls.filter(({ status }) => status === 403 || status === 429)).toHaveLength(1);
  expect(forge.statusesOf(head)).toMatchObject([{ name: 'sluice/gates', state: 'passed' }]);
  expect(forge.request(pullRequest.number)).toMatchObject({ head, body: expect.stringContaining('### Criteria') });
  expect(forge.quickActions ?? []).toEqual([]);

  forge.mergeBlock = null;
  await must(board.person.steer('retry', id));
  const card = await once(id, hasLanded);

  expect(card.landing).toMatchObject({ commit: forge.headOf('main'), method, unproven: null });
  expect(card.pullRequest.state).toBe('merged');
  expect(forge.git.run('log', '-1', '--format=%B', 'main')).toContain(`Sluice-Card: ${id}`);
});

test('a landing overtakes neither CI that has yet to begin, nor a review that comes while its checks run', async () => {
  const latch = await Latch.create();
  const command = `test ! -f notes.md || ${latch.command}`;
  const files = {
    ...SHOP,
    '.github/workflows/ci.yml': '',
    'fitness/tests.md': fitnessFile({ ...UNIT_TESTS, command }),
  };
  const board = await TestBoard.create(sluice, { files });
  const forge = (mock = await startGitHub({ from: board.repo }));
  await must(connectForge(sluice.owner, board.key, { ...forge.address, ...forge.credentials, pollSeconds: 3600 }));
  const { id, commit: head } = await cardInDone(board);
  await must(deliver(board.person, id));
  const waiting = await once(id, (card) => card.order?.wait || hasLanded(card));
  expect(waiting.activity).toMatch(/^Waiting for CI to begin/);

  await forge.push('main', { 'notes.md': 'Meanwhile.\n' });
  await forge.check(head, { state: 'passed' });
  await must(board.person.steer('retry', id));
  await latch.reached();
  await forge.review(1, { verdict: 'changes_requested', text: 'Round half up.' });
  latch.open();

  expect((await once(id, (card) => card.lane === 'dev' || hasLanded(card))).pullRequest.state).toBe('open');
});

test('a board with no connection asks a person', async () => {
  const board = await TestBoard.create(sluice, { settings: { delivery: { by: 'pull_request' } } });
  const { id } = await cardInDone(board);

  expect((await publish(id, asksPerson)).attention.message).toContain('is connected to no forge');
});
