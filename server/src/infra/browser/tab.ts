import { withTimeout } from 'es-toolkit';
import type { Browser, Locator, Page } from 'playwright-core';
import { viewportOf, type Sighting, type Step } from '../../protocol/browsing.js';
import { inert, messageOf } from '../../protocol/text.js';

/** A development server builds a page when it is first asked for. */
const TIMEOUT_MS = { step: 5_000, open: 30_000, quiet: 2_000, frozen: 10_000 };
const MAX_PROBLEMS = 20;
const LARGEST_PNG_BYTES = 1024 * 1024;

const FROZEN = 'The page has stopped responding, and was closed. The next step has a new one.';

/** As a line of the outline has it: `button "Save"`. */
const ROLE_AND_NAME = /^(?:- )?([a-z]+) "(.*)"/;

/** The one page that a run drives, and what has gone wrong on it. */
export class Tab {
  /** Since the last call, and since the last `open`. */
  private readonly problems = { untold: new Set<string>(), ofPage: new Set<string>() };

  private constructor(
    private page: Page,
    private readonly origin: string,
  ) {}

  static async open(browser: Browser, origin: string): Promise<Tab> {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, acceptDownloads: false });
    context.setDefaultTimeout(TIMEOUT_MS.step);
    context.setDefaultNavigationTimeout(TIMEOUT_MS.open);
    const tab = new Tab(await context.newPage(), origin);
    context
      .on('page', (page) => (tab.page = page))
      .on('dialog', (dialog) => void Promise.allSettled([dialog.accept()]))
      .on('weberror', (failure) => tab.note(`Uncaught: ${messageOf(failure.error())}`))
      .on('console', (message) => {
        // A request that fails is told below, with its address.
        const isOwn = message.type() === 'error' && !message.text().startsWith('Failed to load resource');
        if (isOwn) tab.note(`Console: ${message.text()}`);
      })
      .on('response', (response) => {
        if (response.status() >= 400) tab.noteRequest(response.request(), String(response.status()));
      })
      .on('requestfailed', (request) => {
        const { errorText = '' } = request.failure() ?? {};
        if (errorText.endsWith('NAME_NOT_RESOLVED'))
          tab.noteRequest(request, 'blocked by Sluice: it is outside the preview');
        else if (!errorText.endsWith('ABORTED')) tab.noteRequest(request, errorText);
      });
    return tab;
  }

  async play(steps: Step[]): Promise<Sighting> {
    const shots: Sighting['shots'] = [];
    let failure: string | null = null;
    for (const [index, step] of steps.entries()) {
      try {
        if (this.page.isClosed())
          this.page = this.page.context().pages().at(-1) ?? (await this.page.context().newPage());
        if (step.do !== 'open' && step.do !== 'viewport' && this.page.url() === 'about:blank') await this.visit('/');
        if (step.do === 'screenshot') shots.push(await this.shoot(step));
        else await this.act(step);
      } catch (error) {
        failure = `Step ${index + 1} (${step.do}): ${inert(messageOf(error))}`;
        break;
      }
    }
    const page = this.place();
    const isFrozen = await this.closeIfFrozen();
    if (isFrozen) failure = [failure, FROZEN].filter(Boolean).join('\n');
    const outline = isFrozen ? '' : await this.page.locator('body').ariaSnapshot().catch(messageOf);
    const problems = [...this.problems.untold];
    this.problems.untold.clear();
    return { shots, failure, page, outline, problems };
  }

  /** A page that is stuck in a script cannot even be left, and would fail every later step. */
  private async closeIfFrozen(): Promise<boolean> {
    const { page } = this;
    // An error is an answer too: the page may be on its way to another.
    const probe = () => Promise.allSettled([page.evaluate('0')]);
    const isFrozen = await withTimeout(probe, TIMEOUT_MS.frozen).then(
      () => false,
      () => true,
    );
    if (isFrozen) await page.close();
    return isFrozen;
  }

  private async act({ do: action, on, value = '' }: Step): Promise<void> {
    const { page } = this;
    if (action === 'open') await this.visit(value);
    else if (action === 'viewport') await page.setViewportSize(viewportOf(value) ?? { width: 0, height: 0 });
    else if (action === 'press' && on) await this.find(on).press(value);
    else if (action === 'press') await withTimeout(() => page.keyboard.press(value), TIMEOUT_MS.step);
    else if (action === 'click') await this.find(on).click();
    else if (action === 'fill') await fill(this.find(on), value);
    else await waitFor(value.trim() ? this.find(on).getByText(value) : this.find(on));
  }

  private async visit(path: string): Promise<void> {
    this.problems.ofPage.clear();
    await this.page.goto(new URL(path, this.origin).href);
    // A page that polls is never quiet.
    await Promise.allSettled([this.page.waitForLoadState('networkidle', { timeout: TIMEOUT_MS.quiet })]);
  }

  private async shoot({ on, value: caption = '' }: Step): Promise<Sighting['shots'][number]> {
    const { page } = this;
    if (URL.parse(page.url())?.origin !== this.origin) throw new Error('The page is not one of the preview.');
    if (on) await this.find(on).scrollIntoViewIfNeeded();
    const take = async (type: 'png' | 'jpeg') => ({
      type,
      bytes: await page.screenshot({ type, animations: 'disabled', timeout: TIMEOUT_MS.open }),
    });
    const png = await take('png');
    const { type, bytes } = png.bytes.length <= LARGEST_PNG_BYTES ? png : await take('jpeg');
    const problems = [...this.problems.ofPage];
    return { caption, page: this.place(), image: bytes.toString('base64'), mediaType: `image/${type}`, problems };
  }

  private find(on?: string): Locator {
    const [, role, name] = ROLE_AND_NAME.exec(on?.trim() ?? '') ?? [];
    if (!role) return this.page.locator(on?.trim() ? on : 'body');
    return this.page.getByRole(role as Parameters<Page['getByRole']>[0], {
      name: name?.replaceAll('\\"', '"'),
      exact: true,
    });
  }

  private place(): string {
    const { width, height } = this.page.viewportSize() ?? {};
    return `${this.page.url().replace(this.origin, '')} at ${width}x${height}`;
  }

  private noteRequest(request: { method: () => string; url: () => string }, outcome: string): void {
    const address = request.url().replace(this.origin, '');
    // The browser asks for this by itself.
    if (address !== '/favicon.ico') this.note(`${request.method()} ${address}: ${outcome}`);
  }

  private note(problem: string): void {
    for (const kept of Object.values(this.problems)) if (kept.size < MAX_PROBLEMS) kept.add(problem);
  }
}

async function fill(field: Locator, value: string): Promise<void> {
  const isMenu = await field.evaluate((element: { tagName: string }) => element.tagName === 'SELECT');
  await (isMenu ? field.selectOption(value) : field.fill(value));
}

/** It is brought into view, for the screenshot that usually follows. */
async function waitFor(found: Locator): Promise<void> {
  const first = found.filter({ visible: true }).first();
  await first.waitFor({ timeout: 2 * TIMEOUT_MS.step });
  await first.scrollIntoViewIfNeeded();
}
