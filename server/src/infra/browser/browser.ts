import { createInterface } from 'node:readline';
import { withTimeout } from 'es-toolkit';
import type { Sighting, Step } from '../../protocol/browsing.js';
import { tail } from '../../protocol/text.js';
import { shipped } from '../config/paths.js';
import type { ContainedProcess } from '../executors/contained-process.js';
import type { Confine } from '../executors/executors.js';
import { BrowserFault } from './chromium.js';

const DRIVER = shipped('server/dist/infra/browser/driver.js');

/** Every step has a time limit of its own. This one is for a whole call, and for a browser that no longer answers. */
const LONGEST_PLAY_MS = 180_000;
const CLOSING_MS = 2_000;

/** A headless Chromium that reaches one port of this machine, and nothing else. */
export class Browser {
  private readonly lines: AsyncIterator<string, undefined>;
  private errors = '';

  private constructor(private readonly driver: ContainedProcess) {
    this.lines = createInterface(driver.child.stdout)[Symbol.asyncIterator]();
    driver.child.stderr.on('data', (chunk: Buffer) => (this.errors = tail(this.errors + chunk.toString(), 1500)));
  }

  /** It is closed when `over` aborts. */
  static async start(chromium: string, port: number, confine: Confine, over: AbortSignal): Promise<Browser> {
    // The sandbox shows an agent its own program, wherever that is installed.
    const executor = confine({ writable: [], for: { id: 'chromium', command: chromium } });
    const launch = { command: process.execPath, args: [DRIVER, chromium, String(port)], cwd: '/', env: {} };
    const browser = new Browser(await executor.start(launch));
    over.addEventListener('abort', () => void browser.close());
    if (!over.aborted && (await browser.lines.next()).value === 'ready') return browser;
    await browser.close();
    throw new BrowserFault(`${chromium} did not start: ${browser.errors.trim()}`);
  }

  /** Undefined if the browser froze or died, and is gone. */
  async play(steps: Step[]): Promise<Sighting | undefined> {
    this.driver.child.stdin.write(`${JSON.stringify(steps)}\n`);
    const line = await withTimeout(() => this.lines.next(), LONGEST_PLAY_MS).catch(() => undefined);
    if (line?.value) return JSON.parse(line.value) as Sighting;
    await this.close();
    return undefined;
  }

  async close(): Promise<void> {
    await this.driver.end(CLOSING_MS);
  }
}
