import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { CookieClient } from '../support/accounts.js';
import { must } from '../support/board.js';
import { GraphqlClient } from '../support/clients.js';
import { land } from '../support/delivery.js';
import { trailersOn } from '../support/landing.js';
import { verifyReceipt } from '../support/receipts.js';
import { Receiver } from '../support/receiver.js';
import { commit, git } from '../support/repository.js';
import { APPROVAL } from '../support/sample.js';
import { ROOT } from '../support/scratch.js';
import { Sluice } from '../support/sluice.js';
import { survey } from '../support/survey.js';

// Each release adds one, with scripts/backup-fixture.js. If one fails, mend Sluice: users have such files.

const FIXTURES = join(ROOT, 'server/test/fixtures/backups');
const releases = readdirSync(FIXTURES).flatMap((name) => /^(.+)\.tar\.gz$/.exec(name)?.[1] ?? []);

describe.each(releases)('a backup made by Sluice %s', (release) => {
  const fixture = JSON.parse(readFileSync(join(FIXTURES, `${release}.json`), 'utf8'));
  const sluice = new Sluice();
  const repo = join(sluice.home, 'demo-shop');
  beforeAll(async () => {
    expect(await sluice.cli('restore', join(FIXTURES, `${release}.tar.gz`))).toMatchObject({ code: 0, stderr: '' });
    await sluice.up();
  });
  afterAll(() => sluice.remove());

  test('holds all that it held', async () => {
    const found = await survey(sluice);
    // After a restore each card is released from its worker, which adds to these.
    for (const [id, card] of Object.entries(fixture.holds.cards))
      for (const list of ['history', 'checkpoints']) found.cards[id]?.[list].splice(card[list].length);
    expect(found).toMatchObject(fixture.holds);

    const artifact = await fetch(`${sluice.url}/api/artifacts/${fixture.artifact.id}`, {
      headers: sluice.owner.headers,
    });
    expect(await artifact.text()).toBe(fixture.artifact.text);
  });

  test('has a password that signs in, and a receipt that verifies under the same key', async () => {
    const browser = new CookieClient(sluice.url);
    await must(browser.auth('sign-in', fixture.account));
    expect(await browser.get(fixture.landed, 'id')).toEqual({ id: fixture.landed });

    expect(await verifyReceipt(sluice, fixture.landed, repo)).toMatchObject({ verified: true });
    expect(readFileSync(join(sluice.folder, 'sluice.pem'), 'utf8')).toBe(fixture.publicKey);
  });

  test('lets its cards go on and land, with their tokens, their secret and their webhook', async () => {
    const { id, commit: head, uncommitted } = fixture.unfinished;
    const [person, builder, reviewer] = ['person', 'builder', 'reviewer'].map(
      (name) => new GraphqlClient(sluice.url, fixture.tokens[name]),
    );
    const receiver = await Receiver.start();
    const aim = `mutation ($board: String!, $name: String!, $url: String!) {
      updateWebhook(boardId: $board, name: $name, url: $url, enabled: true) { ... on Refusal { code message } } }`;
    await must(sluice.owner.request(aim, { board: fixture.board, name: fixture.webhook.name, url: receiver.url }));

    const { worktree } = await must(builder.claim(id));
    expect(git(worktree, 'rev-parse', 'HEAD')).toBe(head);
    commit(worktree);
    await must(builder.move(id, 'review'));
    await must(reviewer.claim(id));
    await must(reviewer.update(id, { review: APPROVAL }));
    await must(reviewer.move(id, 'done'));
    for (const one of [id, fixture.done]) await land({ person }, one);

    expect(trailersOn(repo)).toEqual([fixture.landed, id, fixture.done]);
    for (const [path, text] of Object.entries(uncommitted)) expect(readFileSync(join(repo, path), 'utf8')).toBe(text);
    const { body, headers } = await receiver.event('delivery.landed');
    expect(new Webhook(fixture.webhook.secret).verify(body, headers).type).toBe('delivery.landed');
    expect(sluice.errors).toBe('');
  });
});
