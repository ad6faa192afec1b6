import axe from 'axe-core';
import { chromium, type Browser, type Locator, type Page } from 'playwright-core';
import which from 'which';
import { Sluice } from '../../../server/test/support/sluice.js';

const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run'];

/** Makes whatever the content security policy blocks an error of the page, which fails the test. */
const REPORT_VIOLATIONS = `addEventListener('securitypolicyviolation', ({ effectiveDirective, blockedURI }) =>
  reportError(new Error('Blocked by ' + effectiveDirective + ': ' + blockedURI)))`;

/** With no graphics card, each frame of a spinner is drawn by the CPU. */
const STILL = { reducedMotion: 'reduce' } as const;

/** The themes differ only in colour, so the other rules are run in one of them. */
const AXE_RUNS = { dark: { runOnly: ['color-contrast', 'link-in-text-block'] }, light: {} };

const signInLink = async (client: Sluice['owner']): Promise<string> =>
  (await client.request('mutation { createSignInLink { ... on SignInLink { url } } }')).url;

/** Waits until it is on the screen. */
export const expectShown = (locator: Locator) => expect(locator.waitFor()).resolves.toBeUndefined();

/** Waits until it is not. */
export const expectGone = (locator: Locator) => expect(locator.waitFor({ state: 'hidden' })).resolves.toBeUndefined();

/** axe finds no serious or critical violation on the screen as it is now, in either theme. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const options = JSON.stringify({ resultTypes: ['violations'], ...AXE_RUNS[colorScheme] });
    const violations = await page.evaluate<axe.Result[]>(`axe.run(${options}).then(({ violations }) => violations)`);
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`));
    expect(serious).toEqual([]);
  }
}

/** A real server and a browser for the file, and a fresh page for each test. */
export class Visitor {
  sluice!: Sluice;
  page!: Page;
  private browser?: Browser;

  /**
   * `env` is the server's, and `args` are the browser's. The headless shell is Chromium without its own windows and
   * menus, and takes half the time. It shows no notifications.
   */
  constructor({ env = {}, args = (): string[] => [], program = 'chromium-headless-shell' } = {}) {
    let crashes: Error[];
    beforeAll(async () => {
      this.sluice = await Sluice.start(env);
      this.browser = await chromium.launch({ executablePath: await which(program), args: [...QUIET, ...args()] });
    });
    beforeEach(async () => {
      crashes = [];
      this.page = await this.browser!.newPage({ ...STILL, viewport: { width: 1280, height: 720 } });
      this.page.on('pageerror', (error) => crashes.push(error));
      await this.page.addInitScript(REPORT_VIOLATIONS);
    });
    afterEach(async () => {
      await this.page.close();
      expect(crashes).toEqual([]);
    });
    afterAll(async () => {
      await this.browser?.close();
      await this.sluice?.remove();
    });
  }

  /** Someone else on the same server, in a browser context of their own. The test closes their page. */
  async another(): Promise<Visitor> {
    return Object.assign(Object.create(this), { page: await this.browser!.newPage(STILL) });
  }

  /** Follows a sign-in link to the first screen. */
  async signIn(client = this.sluice.owner) {
    await this.page.goto(await signInLink(client));
  }

  /** Takes only the link's cookie, and for every path, for a test that goes straight to another screen. */
  async admit(client = this.sluice.owner) {
    const answer = await this.page.request.get(await signInLink(client), { maxRedirects: 0 });
    const { value, name } = /^(?<name>\w+)=(?<value>\w+)/.exec(answer.headers()['set-cookie']).groups;
    await this.page.context().addCookies([{ name, value, url: this.sluice.url }]);
  }

  /** Signs in, and waits for the board. */
  async open(board: { key: string }, cardId?: string, client = this.sluice.owner) {
    await this.admit(client);
    await this.page.goto(`${this.sluice.url}/?board=${board.key}${cardId ? `&card=${cardId}` : ''}`);
    await this.lane('Backlog').waitFor();
  }

  get panel() {
    return this.page.getByRole('complementary');
  }

  section(name: string) {
    return this.panel.getByRole('region', { name, exact: true });
  }

  /** Opens a tab of the card's panel. */
  tab(name: string) {
    return this.panel.getByRole('tab', { name: new RegExp(`^${name}`) }).click();
  }

  /** The records of one kind in the card's proof, newest first. */
  proof(kind: string) {
    return this.section('Evidence')
      .getByRole('listitem')
      .filter({ has: this.page.getByText(kind, { exact: true }) });
  }

  lane(name: string) {
    return this.page.getByRole('main').getByRole('region', { name, exact: true });
  }

  card(lane: string, id: string) {
    return this.lane(lane).getByRole('link', { name: new RegExp(`^${id}\\b`) });
  }

  button(name: string) {
    return this.page.getByRole('button', { name, exact: true });
  }
}
