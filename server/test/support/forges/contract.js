import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { scratchFolder } from '../scratch.js';

const pick = (items, ...names) => items.map((item) => names.map((name) => item[name]));

async function cloneWith({ username, password }, url) {
  const folder = scratchFolder();
  const header = `http.extraHeader=Authorization: Basic ${btoa(`${username}:${password}`)}`;
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0' };
  try {
    await promisify(execFile)('git', ['-c', header, 'clone', '--quiet', '--bare', url, folder], { env });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * What every `Forge` must do, as one story. `other` plays everybody else on a repository whose base is `main`, where
 * `lead` may write and `outsider` may not. It has these handles of `MockForge`, each of which may be asynchronous:
 * `push`, `headOf`, `check`, `comment`, `review`, `merge`, `close` and `openIssue`.
 *
 * `eventually(assertion)` is for a forge that takes a moment to notice a push.
 */
export async function forgeContract(forge, other, { hasLogs = true, eventually = (assertion) => assertion() } = {}) {
  const repository = await forge.repository();
  expect(repository.canPush).toBe(true);
  await cloneWith(await forge.gitLogin(), repository.cloneUrl);
  await expect(cloneWith({ username: 'lead', password: 'wrong' }, repository.cloneUrl)).rejects.toThrow();
  expect(await Promise.all(['lead', 'outsider'].map((login) => forge.canWrite(login)))).toEqual([true, false]);

  // An issue is found by its label.
  const issue = await other.openIssue({ title: '折扣', body: 'Take 10% off.', labels: ['sluice'], by: 'lead' });
  await other.openIssue({ title: 'Not for Sluice' });
  const imported = {
    number: issue,
    state: 'open',
    title: '折扣',
    body: 'Take 10% off.',
    labels: ['sluice'],
    author: 'lead',
  };
  expect(await forge.openIssues('sluice')).toMatchObject([imported]);
  expect(await forge.issue(issue)).toMatchObject(imported);
  expect(await forge.issue(999)).toBeNull();

  // Publishing at once, and again, makes one request.
  const branch = 'sluice/SHOP-1';
  const first = await other.push(branch, { 'src/discount.js': 'broken\n' });
  const wanted = { branch, base: 'main', title: 'Add a discount', body: 'Proven.' };
  const [{ number }, twin] = await Promise.all([forge.publish(wanted), forge.publish(wanted)]);
  expect(twin).toMatchObject({ ...wanted, number, head: first, state: 'open', merge: null });
  expect(await forge.publish({ ...wanted, body: '已证明' })).toMatchObject({ number, body: '已证明' });
  expect(pick(await forge.openPullRequests(), 'number', 'head')).toEqual([[number, first]]);

  // Only the newest result under a name counts, and only for its commit.
  await other.check(first, { name: 'lint', state: 'passed' });
  await other.check(first, { name: 'test', state: 'pending', log: '' });
  await other.check(first, { name: 'test', state: 'failed', log: 'Running\nthe discount is wrong' });
  const checks = await forge.checks(first);
  expect(pick(checks, 'name', 'state').sort()).toEqual([
    ['lint', 'passed'],
    ['test', 'failed'],
  ]);
  const [lint, failed] = ['lint', 'test'].map((name) => checks.find((check) => check.name === name));
  expect(await forge.logOf(lint)).toBeNull();
  if (hasLogs) expect(await forge.logOf(failed)).toBe('Running\nthe discount is wrong');
  await other.check(first, { name: 'test', state: 'failed', log: 'Again' });
  expect((await forge.checks(first)).map(({ id }) => id)).not.toContain(failed.id);

  await other.comment(number, { by: 'outsider', text: 'Nice.' });
  const comments = [{ path: 'src/discount.js', line: 1, text: 'Round it.' }];
  await other.review(number, { by: 'lead', verdict: 'changes_requested', text: 'See the line.', comments });
  const remarks = await forge.remarks(number);
  expect(remarks[0]).toMatchObject({ author: 'outsider', kind: 'comment', text: 'Nice.', path: null });
  expect(remarks).toContainEqual(expect.objectContaining({ author: 'lead', kind: 'line', ...comments[0] }));
  expect(remarks).toContainEqual(expect.objectContaining({ author: 'lead', kind: 'changes_requested' }));
  expect(pick(remarks, 'text').flat().filter(Boolean).sort()).toEqual(['Nice.', 'Round it.', 'See the line.']);
  expect(new Set(remarks.map(({ id }) => id)).size).toBe(remarks.length);

  const second = await other.push(branch, { 'src/discount.js': 'mended\n' });
  await eventually(async () => expect((await forge.pullRequest(number)).head).toBe(second));
  expect(await forge.checks(second)).toEqual([]);
  const status = { name: 'proof', summary: `🎉 ${'Every gate is met. '.repeat(20)}`, url: 'https://sluice.example/c' };
  for (const state of ['pending', 'pending', 'passed']) await forge.setStatus(second, { ...status, state });
  expect(await forge.checks(second)).toMatchObject([{ name: 'proof', state: 'passed', url: status.url }]);

  // A merge is of the commit that was proven, or not at all. Asking again does no harm.
  const how = { head: second, method: 'squash', message: 'Add a discount\n\nCard: SHOP-1' };
  await eventually(async () =>
    expect(await forge.merge(number, { ...how, head: first })).toEqual({ outcome: 'head_moved' }),
  );
  await eventually(async () => expect(await forge.merge(number, how)).toEqual({ outcome: 'merged' }));
  expect(await forge.merge(number, how)).toEqual({ outcome: 'merged' });
  expect(await forge.pullRequest(number)).toMatchObject({
    state: 'merged',
    merge: { commit: await other.headOf('main') },
  });

  await forge.closeIssue(issue, 'Landed.');
  await forge.closeIssue(issue, 'Landed.');
  expect(await forge.issue(issue)).toMatchObject({ state: 'closed' });
  expect(await forge.openIssues('sluice')).toEqual([]);

  // A person merges one request by hand, which leaves another in conflict, and closes that.
  const [byHand, rival] = [{ branch: 'sluice/SHOP-2' }, { branch: 'sluice/SHOP-3' }];
  for (const one of [byHand, rival]) {
    await other.push(one.branch, { 'NOTES.md': one.branch });
    Object.assign(one, await forge.publish({ ...wanted, branch: one.branch }));
  }
  await eventually(() => other.merge(byHand.number, { method: 'merge', by: 'lead' }));
  expect((await forge.pullRequest(byHand.number)).merge).toEqual({ commit: await other.headOf('main'), by: 'lead' });
  await eventually(async () => {
    const refused = { outcome: 'refused', why: expect.stringMatching(/\w/) };
    expect(await forge.merge(rival.number, { ...how, head: rival.head })).toEqual(refused);
  });
  await other.close(rival.number);
  expect(await forge.pullRequest(rival.number)).toMatchObject({ state: 'closed', merge: null });
  expect(await forge.openPullRequests()).toEqual([]);
  expect((await forge.publish({ ...wanted, branch: rival.branch })).number).not.toBe(rival.number);
}
