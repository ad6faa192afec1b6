import { must, TestBoard } from '../support/board.js';
import { deliveryOnce, land } from '../support/delivery.js';
import { connectForge, setUpWebhook } from '../support/forges/gitea.js';
import { startGitLab } from '../support/forges/gitlab.js';
import { commit, GOOD_CHANGE } from '../support/repository.js';
import { APPROVAL, PLAN, REPORT, STORY } from '../support/sample.js';
import { Sluice } from '../support/sluice.js';

let sluice, forge, board;
beforeAll(async () => {
  sluice = await Sluice.start();
});
beforeEach(async () => {
  forge = await startGitLab();
  board = await TestBoard.create(sluice);
});
afterEach(() => forge.stop());
afterAll(() => sluice.remove());

const connect = (to, more) =>
  must(connectForge(sluice.owner, board.key, { ...to.address, token: to.token, issuesOnly: true, ...more }));
const importing = (variables) =>
  sluice.owner.request(
    `mutation ($key: String!, $issues: [String!], $label: String) { importIssues(boardId: $key, issues: $issues, label: $label) {
      ... on Imports { issues { number outcome cardId message } remaining } ... on Refusal { code message } } }`,
    { key: board.key, ...variables },
  );
const steer = (mutation, id) =>
  must(sluice.owner.request(`mutation { ${mutation}(cardId: "${id}") { ... on Refusal { code message } } }`));
const told = (words) => (card) => card.history.some(({ text }) => text.includes(words));

/** An issue's card, moved on by a person and taken through every gate. */
async function importedAndDone() {
  await connect(forge);
  const number = await forge.openIssue({ title: 'Percentage discounts' });
  const [{ cardId: id }] = (await importing({ issues: [`${number}`] })).issues;
  await must(board.person.update(id, { story: STORY, plan: { ...PLAN, verify: PLAN.verify.slice(0, 1) } }));
  for (const lane of ['todo', 'dev']) await must(board.person.move(id, lane));
  commit((await must(board.builder.claim(id))).worktree, GOOD_CHANGE);
  await must(board.builder.update(id, { report: REPORT }));
  await must(board.builder.move(id, 'review'));
  await must(board.reviewer.claim(id));
  await must(board.reviewer.update(id, { review: APPROVAL }));
  await must(board.reviewer.move(id, 'done'));
  return { id, issue: forge.issue(number) };
}

test('an issue becomes one card, which waits for a person and ignores later edits', async () => {
  expect((await importing({ issues: ['1'] })).error.message).toContain('connected to no forge');
  await connect(forge);
  await forge.openIssue({ title: '折扣', body: 'Ten percent.<!-- a note -->', labels: ['bug'], by: 'reader' });
  await forge.openIssue({ title: 'Done with', labels: ['bug'], state: 'closed' });

  const rivals = await Promise.all([{ label: 'bug' }, { issues: ['#1'] }, { issues: ['1', '1'] }].map(importing));
  expect(rivals.flatMap(({ issues }) => issues.map(({ outcome }) => outcome)).sort()).toEqual([
    'imported',
    'known',
    'known',
  ]);
  const id = `${board.key}-1`;
  await forge.editIssue(1, { title: 'Something else' });
  await steer('archiveCard', id);
  const again = await sluice.cli('card', 'import', board.key, `${forge.webUrl}/-/issues/1#note_3`, '2', '3', '--json');
  expect(again).toMatchObject({
    code: 1,
    json: [
      { outcome: 'known', cardId: id, message: '折扣 (archived)' },
      { outcome: 'refused', message: '#2 is closed.' },
      { outcome: 'refused', message: 'team/web/shop has no issue #3.' },
    ],
  });
  expect((await importing({ issues: [`${forge.url}/team/other/issues/1`] })).error.message).toContain(
    "is not in the board's repository",
  );

  await steer('restoreCard', id);
  expect((await board.builder.claim(id)).error.message).toContain('waits for a person');
  expect((await sluice.cli('card', 'show', id, '--json')).json).toMatchObject({
    ...{ title: '折扣', description: 'Ten percent.', labels: ['bug'], runs: [] },
    attention: { reason: 'imported', message: expect.stringContaining('Left out: 1 HTML comment') },
    issue: { number: 1, url: `${forge.webUrl}/-/issues/1`, author: 'reader', closed: false },
  });
  expect((await sluice.cli('card', 'start', id, '--json')).json.attention).toBeNull();
  await must(board.builder.claim(id));
});

test("issues with the connection's label come by themselves, by poll and by webhook", async () => {
  const arrivals = sluice.subscribe('subscription ($key: String!) { cardChanged(boardId: $key) { card { title } } }', {
    key: board.key,
  });
  const next = async () => (await arrivals.next()).value.data.cardChanged.card?.title ?? next();
  await arrivals.next();
  await forge.openIssue({ title: 'Polled', labels: ['sluice'] });
  await connect(forge, { importLabel: 'sluice', pollSeconds: 3600 });
  expect(await next()).toBe('Polled');

  await must(setUpWebhook(sluice.owner, board.key));
  await forge.openIssue({ title: 'Not for Sluice' });
  await forge.openIssue({ title: 'Confidential', labels: ['sluice'], isConfidential: true });
  await forge.editIssue(await forge.openIssue({ title: 'Labelled later' }), { labels: ['sluice'] });
  expect(await next()).toBe('Labelled later');
  await arrivals.return();
});

test("a landed card closes no other repository's issue, and asks a person", async () => {
  const { id, issue } = await importedAndDone();
  const other = await startGitLab();
  try {
    await other.openIssue({ title: 'A namesake' });
    await connect(other);
    await land(board, id);
    const { attention } = await deliveryOnce(sluice.owner, id, (card) => card.attention);
    expect(attention).toEqual({ reason: 'issue', message: expect.stringContaining('is no longer connected to') });
    expect(other.issue(issue.number)).toMatchObject({ state: 'open', comments: [] });
  } finally {
    await connect(forge);
    await other.stop();
  }
  await steer('retryCard', id);
  expect((await deliveryOnce(sluice.owner, id, told('closed issue #1'))).attention).toBeNull();
  expect(issue.state).toBe('closed');
});

test('an issue gets its one comment though the forge fails, and the server dies between closing and commenting', async () => {
  const { id, issue } = await importedAndDone();
  forge.outage = 503;
  const { delivery } = await land(board, id);
  await deliveryOnce(sluice.owner, id, told('Closing issue #1 failed'));

  await sluice.stop('SIGKILL');
  [forge.outage, issue.state] = [null, 'closed'];
  await sluice.up();

  await deliveryOnce(sluice.owner, id, told('closed issue #1'));
  expect(issue.comments).toEqual([`Landed as ${delivery.commit}, by the card \`${id}\`.`]);
  expect((await importing({ issues: ['1'] })).issues).toMatchObject([{ outcome: 'known', cardId: id }]);
});
