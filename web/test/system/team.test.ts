import type { Page } from 'playwright-core';
import { account, CookieClient, invite, PASSWORD } from '../../../server/test/support/accounts.js';
import { TestBoard } from '../../../server/test/support/board.js';
import { GraphqlClient } from '../../../server/test/support/clients.js';
import { TestProvider } from '../support/identity-provider.js';
import { expectAccessible, expectGone, expectShown, Visitor } from '../support/visitor.js';

const provider = await TestProvider.listen();
const me = new Visitor({ env: provider.settings });

let board: Awaited<ReturnType<typeof TestBoard.create>>;
let cardId: string;
beforeAll(async () => {
  provider.serve(me.sluice.url);
  board = await TestBoard.create(me.sluice);
  cardId = await board.card({ title: 'Add discounts' });
});
afterAll(() => provider.server.close().closeAllConnections());

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click();
const fill = (page: Page, label: string, text: string) => page.getByLabel(label, { exact: true }).fill(text);
const settings = (page: string) => me.page.goto(`${me.sluice.url}/?view=settings&board=${board.key}&page=${page}`);
const signInPage = (page: Page) => page.getByRole('heading', { name: 'Sign in to Sluice' });

async function takeSecret() {
  await me.button('Copy').waitFor();
  // A stray click beside the dialog must not lose what is shown only once.
  await me.page.mouse.click(5, 5);
  const secret = await me.page.getByRole('dialog').locator('code').innerText();
  await press(me.page, 'Done');
  return secret;
}

test('a viewer is invited, joins, cannot write until promoted, and loses the live page when removed', async () => {
  await me.signIn();
  await settings('members');
  await press(me.page, 'Invite');
  await fill(me.page, 'Email', 'reviewer@example.com');
  await me.page.getByLabel('Role', { exact: true }).selectOption('viewer');
  await expectAccessible(me.page);
  await press(me.page, 'Create link');
  const link = await takeSecret();

  const guest = await me.page.context().browser()!.newPage();
  const sent: string[] = [];
  guest.on('request', (request) => sent.push(`${request.url()} ${request.headers().referer}`));
  await guest.goto(link);
  await fill(guest, 'Name', '评审员');
  await fill(guest, 'Password', PASSWORD);
  await expectAccessible(guest);
  await press(guest, 'Join');
  await guest.getByText('Add discounts').click();
  await expectShown(guest.getByRole('complementary').getByText('Add discounts'));
  expect(sent.join()).not.toContain('sluice_invitation');

  await guest.getByRole('tab', { name: 'Comments' }).click();
  await expectShown(guest.getByText('No comments yet'));
  const comment = guest.getByRole('textbox', { name: 'Comment' });
  expect(await comment.count()).toBe(0);
  const cookies = await guest.context().cookies();
  const client = Object.assign(new CookieClient(me.sluice.url), {
    cookies: new Map(cookies.map(({ name, value }) => [name, value])),
  });
  expect((await client.update(cardId, { comment: 'Hello' })).error.message).toBe('A viewer cannot change cards.');

  await me.page.reload();
  await press(me.page, 'Viewer: the role of 评审员');
  await me.page.getByRole('menu').getByText('Member').click();
  await comment.fill('还没写完');
  await expectAccessible(me.page);

  await settings('people');
  const manage = async (action: string) => {
    await press(me.page, 'Manage 评审员');
    await me.page.getByRole('menu').getByText(action).click();
    await press(me.page, action);
  };
  await manage('Sign out everywhere');
  await expectShown(signInPage(guest));
  await fill(guest, 'Email', 'Reviewer@Example.com');
  await fill(guest, 'Password', 'not the password');
  await press(guest, 'Sign in');
  await expectShown(guest.getByText('The email or the password is wrong.'));
  await expectAccessible(guest);
  await fill(guest, 'Password', PASSWORD);
  await press(guest, 'Sign in');
  expect(await comment.inputValue()).toBe('还没写完');

  await expectAccessible(me.page);
  await manage('Remove account');
  await expectShown(signInPage(guest));
  await guest.close();
});

test('a metrics token is shown with what it is for, and opens that', async () => {
  await me.signIn();
  await settings('all-tokens');
  await press(me.page, 'New token');
  await fill(me.page, 'Name', 'prometheus');
  await me.page.getByLabel('Role', { exact: true }).selectOption('metrics');
  await press(me.page, 'Create token');
  await me.button('Copy').waitFor();

  expect(await me.page.getByRole('dialog').innerText()).toContain('Have Prometheus send it to /metrics');
  const headers = { authorization: `Bearer ${await takeSecret()}` };
  expect((await fetch(`${me.sluice.url}/metrics`, { headers })).status).toBe(200);
});

test('an admin resets their password, makes and revokes a token, and ends their sessions', async () => {
  const lead = await account(me.sluice, 'lead', { [board.key]: 'admin' });
  await me.page.goto((await me.sluice.cli('person', 'reset', lead.email, '--json')).json.url);
  await fill(me.page, 'New password', 'a password for a moment');
  await press(me.page, 'Set password and sign in');
  await expectShown(me.lane('Backlog'));

  await settings('tokens');
  await press(me.page, 'New token');
  await fill(me.page, 'Name', 'nightly');
  await press(me.page, 'Create token');
  await expectShown(me.button('Copy'));
  await expectAccessible(me.page);
  const nightly = new GraphqlClient(me.sluice.url, await takeSecret());
  expect((await nightly.get(cardId)).id).toBe(cardId);
  await press(me.page, 'Revoke nightly');
  await press(me.page, 'Revoke');
  await expectGone(me.page.getByText('nightly', { exact: true }));
  expect((await nightly.get(cardId)).error.code).toBe('unauthenticated');

  await settings('account');
  await press(me.page, 'Change password');
  await fill(me.page, 'Present password', 'a password for a moment');
  await fill(me.page, 'New password', PASSWORD);
  await press(me.page, 'Save');
  await expectShown(me.page.getByText('Your other browsers are signed out.'));
  expect(await lead.auth('sign-in', { email: lead.email, password: PASSWORD })).toEqual({});
  await me.page.reload();
  await expectShown(me.page.getByText('Chrome on'));
  await expectAccessible(me.page);
  await press(me.page, 'Revoke all others');
  await expectGone(me.page.getByText('Last used'));
  expect((await lead.get(cardId)).error.code).toBe('unauthenticated');
  await press(me.page, 'Sign out');
  await expectShown(signInPage(me.page));
});

describe('with the identity provider', () => {
  async function comeAs(
    subject: string,
    address = `${me.sluice.url}/?board=${board.key}&card=${cardId}`,
    name?: string,
  ) {
    await me.page.goto('about:blank');
    await me.page.context().clearCookies();
    await me.page.goto(address);
    if (name) await fill(me.page, 'Name', name);
    await press(me.page, 'Continue with Team SSO');
    await fill(me.page, 'Subject', subject);
    await press(me.page, 'Go on');
  }
  const refusal = (text: string) => expectShown(me.page.getByRole('alert').filter({ hasText: text }));

  test('only an invitation or a verified email lets anyone in', async () => {
    const teammate = await account(me.sluice, 'teammate', { [board.key]: 'member' });
    provider.people
      .set('invited', { email: 'alias@example.com', email_verified: false })
      .set('teammate', { email: teammate.email, email_verified: true })
      .set('unverified', { email: teammate.email, email_verified: false })
      .set('successor', { email: teammate.email, email_verified: true });

    await comeAs('turned away');
    await refusal('Team SSO did not sign you in (access_denied)');
    await comeAs('unverified');
    await refusal('has not verified its email');
    await comeAs('invited', (await invite(me.sluice.owner, teammate.email, 'admin')).url);
    await refusal('has an account already');

    await comeAs('invited', (await invite(me.sluice.owner, 'new@example.com', 'member', board.key)).url, 'newcomer');
    await expectShown(me.lane('Backlog'));
    await comeAs('invited');
    await expectShown(me.panel.getByText('Add discounts'));

    const answer = me.page.waitForRequest(/\/auth\/oidc\/callback/);
    await comeAs('teammate');
    await expectShown(me.panel.getByText('Add discounts'));
    expect((await teammate.get(cardId)).error.code).toBe('unauthenticated');
    expect((await teammate.auth('sign-in', { email: teammate.email, password: PASSWORD })).error.status).toBe(403);

    await comeAs('successor');
    await refusal('No account here is tied to that sign-in');
    await me.page.goto((await answer).url());
    await refusal('began in another browser');
    expect(me.sluice.errors).toBe('');
  });

  test('an answer that was made for another request is refused, and the log says why without the secret', async () => {
    provider.people.set('invited', { email: 'alias@example.com', email_verified: false });
    await me.page.route('**/auth/oidc/start', async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: (await response.text()).replace('nonce=', 'nonce=x') });
    });
    await comeAs('invited', (await invite(me.sluice.owner, 'other@example.com', 'viewer', board.key)).url, 'other');

    await refusal('Sign-in with Team SSO failed');
    expect(me.sluice.errors).toContain('nonce');
    expect(me.sluice.errors).not.toContain(provider.settings.SLUICE_OIDC_CLIENT_SECRET);
  });
});

test("a sign-in link ends the session that it replaces, and that one's old address then ends none", async () => {
  const pathsOfCookies = async () => (await me.page.context().cookies()).map(({ path }) => path);
  await me.signIn();
  const [path] = await pathsOfCookies();
  const ended = me.page.waitForResponse(`${me.sluice.url}${path}/auth/sign-out`);
  await me.signIn();

  expect((await ended).status()).toBe(200);
  expect(await pathsOfCookies()).toEqual([expect.not.stringContaining(path)]);
  expect(me.page.url()).not.toContain('#');

  await me.page.goto(`${me.sluice.url}/?view=settings&page=account#cookie=${path}`);
  await expectShown(me.page.getByRole('heading', { name: 'Account', level: 1 }));
});
