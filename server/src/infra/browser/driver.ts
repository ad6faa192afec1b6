import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';
import type { Step } from '../../protocol/browsing.js';
import { messageOf } from '../../protocol/text.js';
import { Tab } from './tab.js';

// A process of its own, in the board's executor. It says `ready`, and then answers each line of steps with a line of
// what it saw, until its input ends.

const [executablePath = '', port = ''] = process.argv.slice(2);

// Playwright's routes miss redirects and workers. The resolver sees every connection, to a bare address too.
const own = ['localhost', '127.0.0.1'].map((host) => `MAP ${host}:${port} ${host}:${port}`);
const args = [
  `--host-resolver-rules=${[...own, 'MAP * ~NOTFOUND'].join()}`,
  '--no-proxy-server',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];

const launch = (chromiumSandbox: boolean) =>
  chromium.launch({ executablePath, args, chromiumSandbox, timeout: 60_000 });

try {
  // Chromium's own sandbox does not start for root, nor where it may not make namespaces.
  const browser = await launch(process.getuid?.() !== 0).catch((error: unknown) => {
    if (/sandbox|namespace/i.test(messageOf(error))) return launch(false);
    throw error;
  });
  const tab = await Tab.open(browser, `http://localhost:${port}`);
  browser.on('disconnected', () => process.stdin.destroy());
  console.log('ready');
  for await (const line of createInterface(process.stdin)) {
    console.log(JSON.stringify(await tab.play(JSON.parse(line) as Step[])));
  }
  await browser.close();
} catch (error) {
  console.error(messageOf(error).replace(/^.*<launching>.*$/gm, ''));
  process.exit(1);
}
