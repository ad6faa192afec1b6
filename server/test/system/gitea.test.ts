import { setTimeout as delay } from 'node:timers/promises';
import { openForge } from '../../src/infra/forges/forges.js';
import { Gitea as Adapter } from '../../src/infra/forges/gitea/gitea.js';
import { readWebhook } from '../../src/infra/forges/webhooks.js';
import { forgeContract } from '../support/forges/contract.js';
import { finishJob, WORKFLOW } from '../support/forges/gitea-runner.js';
import { PAGE } from '../support/forges/gitea-server.js';
import { connectForge, Gitea } from '../support/forges/gitea.js';
import { listen } from '../support/forges/mock-server.js';
import { createRepository, SHOP } from '../support/repository.js';
import { scratchFolder } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';

let gitea, sluice;
beforeAll(async () => ([gitea, sluice] = await Promise.all([Gitea.start(), Sluice.start()])));
afterAll(() => Promise.all([gitea.stop(), sluice.remove()]));

const newRepository = (files?, options?) =>
  gitea.repository(createRepository(scratchFolder(sluice.folder), files), options);

/** Gitea does much of its work in the background, and tells nobody when it has finished. */
async function eventually(assertion) {
  for (let tries = 400; ; tries--) {
    try {
      return await assertion();
    } catch (error) {
      if (tries === 0) throw error;
      await delay(50);
    }
  }
}

const STATES = { pending: 'pending', passed: 'success', failed: 'failure' };

const handlesOf = (repository) => ({
  push: (branch, files) => repository.push(branch, files),
  headOf: (branch) => repository.tipOf(branch),
  check: (commit, { name, state }) => repository.report(commit, name, STATES[state]),
  comment: (number, { by, text }) => repository.comment(number, text, by),
  review: (number, { by, text, comments }) => repository.review(number, { body: text, lines: comments }, by),
  merge: (number, { method, by }) => repository.merge(number, method, by),
  close: (number) => repository.close(number),
  openIssue: ({ by, ...issue }) => repository.openIssue({ ...issue, author: by }),
});

test('Gitea keeps the contract, and signs its webhooks with the newest secret', async () => {
  const repository = await newRepository();
  // It does not pause, since a conflict would take all its patience.
  const forge = new Adapter(repository.address, gitea.token, []);
  const heard = [];
  const receiver = await listen(({ headers, body }) => (heard.push(readWebhook('gitea', 'new', headers, body)), {}));
  try {
    for (const secret of ['old', 'new']) await forge.subscribe(receiver.url, secret);
    expect(await repository.api('GET', '/hooks')).toHaveLength(1);

    await forgeContract(forge, handlesOf(repository), { hasLogs: false, eventually });

    expect(heard.filter(({ hints }) => !hints)).toEqual([]);
    const subjects = new Set(heard.flatMap(({ hints }) => hints).map(({ about }) => about));
    expect(subjects).toEqual(new Set(['issue', 'branch', 'pull_request', 'commit']));
  } finally {
    await receiver.close();
  }
});

test("an organization's repository, with Actions, short pages and a token that may only write", async () => {
  await gitea.api('POST', '/orgs', { username: 'team' });
  const repository = await newRepository({ ...SHOP, ...WORKFLOW }, { organization: 'team' });
  const as = async (name) => openForge(repository.address, { token: await gitea.tokenOf(name) });
  const [forge, admin, owner] = [await as('teammate'), await as('sluice-bot'), await as('lead')];

  // A filter for a label that Gitea does not know is no filter.
  for (let count = 0; count <= PAGE; count++) await repository.openIssue({ title: `${count}`, labels: ['a, b'] });
  expect(await repository.api('GET', '/issues?labels=unknown')).not.toEqual([]);
  expect(await forge.openIssues('unknown')).toEqual([]);
  expect((await forge.openIssues('a, b')).map(({ title }) => title)).toEqual(['0', '1', '2', '3']);

  // Only an owner is told which job a status is about.
  const head = await repository.push('card', { 'NOTES.md': 'One\n' });
  await finishJob(repository, { result: 'failure', log: 'Running\nthe discount is wrong' });
  for (let count = 0; count < PAGE; count++) await repository.report(head, `check ${count}`, 'success');
  const checks = await forge.checks(head);
  const job = checks.find(({ state }) => state === 'failed');
  expect(checks).toHaveLength(PAGE + 1);
  expect(job).toMatchObject({ name: 'CI / unit (push)', url: expect.stringContaining(gitea.url) });
  expect([await owner.logOf(job), await admin.logOf(job)]).toEqual(['Running\nthe discount is wrong', null]);

  // A draft is nobody's remark yet, and a merge waits until Gitea has checked the request.
  const { number } = await forge.publish({ branch: 'card', base: 'main', title: 'Notes', body: '' });
  expect(await forge.merge(number, { head, method: 'merge', message: 'Notes' })).toEqual({ outcome: 'merged' });
  const draft = { event: 'PENDING', body: 'Hm.', lines: [{ path: 'NOTES.md', line: 1, text: 'Hm.' }] };
  await repository.review(number, draft, 'sluice-bot');
  expect(await admin.remarks(number)).toEqual([]);
  expect(await forge.issue(number)).toBeNull();

  // A team that only reads can be assigned too, so being assignable then proves nothing.
  expect([await forge.canWrite('lead'), await forge.canWrite('reader')]).toEqual([true, false]);
  const units_map = { 'repo.code': 'read', 'repo.pulls': 'read' };
  const team = await gitea.api('POST', '/orgs/team/teams', {
    name: 'readers',
    includes_all_repositories: true,
    units_map,
  });
  await gitea.api('PUT', `/teams/${team.id}/members/reader`);
  await expect(forge.canWrite('reader')).rejects.toThrow('Administrator role');
  expect(await admin.canWrite('reader')).toBe(false);
});

test('a private repository becomes a board with only its token, whose scopes are tried', async () => {
  const { cloneUrl } = await newRepository();
  const create = ['board', 'create', 'SHOP', '--repo', cloneUrl, '--executor', 'host', '--manual', '--forge-token'];
  expect(await sluice.cli(...create, { input: `${gitea.token}\n` })).toMatchObject({ code: 0 });
  const { json } = await sluice.cli('forge', 'show', 'SHOP', '--json');
  expect(json).toMatchObject({ kind: 'gitea', url: gitea.url, issuesOnly: false });

  const connectWith = async (name, scopes?, more?) =>
    (await connectForge(sluice.owner, 'SHOP', { token: await gitea.tokenOf(name, scopes), ...more })).error?.message;
  expect(await connectWith('teammate', ['read:repository', 'write:issue'])).toContain('The credential may not push');
  expect(await connectWith('teammate', ['write:repository'], { importLabel: 'sluice' })).toContain('read:issue');
  expect(await connectWith('reader')).toContain('enough only for issues');
  expect(await connectWith('reader', undefined, { issuesOnly: true })).toBeUndefined();
});
