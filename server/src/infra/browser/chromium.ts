import which from 'which';
import { setting } from '../config/paths.js';

const NAMES = [
  ...['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
  ...['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
];

export const CHROMIUM_REMEDY =
  'Install Chromium (apt install chromium, or dnf install chromium), or start Sluice with its path in SLUICE_CHROMIUM.';

/** The machine has no browser that starts. */
export class BrowserFault extends Error {}

/** The path of the browser's program. It throws if there is none. */
export function findChromium(): string {
  const chosen = setting('CHROMIUM');
  const [path] = (chosen ? [chosen] : NAMES).flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
  if (path) return path;
  throw new BrowserFault(
    chosen ? `SLUICE_CHROMIUM is ${chosen}, which is no program.` : 'There is no Chromium on PATH.',
  );
}
