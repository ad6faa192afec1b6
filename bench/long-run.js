// Watches a run in Chromium while the scripted agent floods it, typing in the message box all the while.
import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import which from 'which';
import { must, TestBoard } from '../server/test/support/board.js';
import { Latch } from '../server/test/support/latch.js';
import { scene } from '../server/test/support/scenes.js';
import { Sluice } from '../server/test/support/sluice.js';
import { median, report } from './measure.js';

const filled = (text, length) => text.repeat(Math.ceil(length / text.length)).slice(0, length);
const PROSE = `${filled('The total is rounded **once**, in `price.js`, after every line has been added up. ', 498)}\n\n`;

const FLOODS = {
  '50 MB in 100,000 chunks': [{ stream: PROSE, times: 100_000 }],
  '50 MB in one line, 5 MB a chunk': [{ stream: filled('endless ', 5_000_000), times: 10 }],
  '50 MB in 2,500 messages and commands': Array.from({ length: 2500 }, (_, step) => [
    { say: filled(PROSE, 12_000) },
    { run: `echo ${step}; seq 2000` },
  ]).flat(),
  'one command that prints 25 MB': [{ run: 'yes a line of output | head -c 25000000' }],
};

/** Runs in the page. A key's time is from its press to the frame after it. */
function observe() {
  const seen = (globalThis.seen = { tasks: [], keys: [] });
  new PerformanceObserver((list) => seen.tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({
    type: 'longtask',
  });
  globalThis.addEventListener('keydown', ({ timeStamp }) =>
    globalThis.requestAnimationFrame(() => setTimeout(() => seen.keys.push(performance.now() - timeStamp))),
  );
}

async function takeFigures(page) {
  const { tasks, keys } = await page.evaluate('({ tasks: seen.tasks.splice(0), keys: seen.keys.splice(0) })');
  const late = keys.toSorted((a, b) => a - b)[Math.floor(keys.length * 0.95)];
  return {
    tasks: tasks.length === 0 ? 'none' : `${tasks.length}, the longest ${Math.max(...tasks).toFixed(0)} ms`,
    keys: keys.length > 0 && `p50 ${median(keys).toFixed(0)} ms, p95 ${late.toFixed(0)} ms`,
  };
}

async function sizeOf(page) {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('HeapProfiler.collectGarbage');
  const { usedSize } = await devTools.send('Runtime.getHeapUsage');
  return `${(usedSize / 1e6).toFixed(0)} MB of heap, ${await page.locator('*').count()} elements`;
}

async function watchFlood(sluice, page, name, steps) {
  const [before, after] = [await Latch.create(), await Latch.create()];
  const turn = [{ run: before.command }, ...steps, { say: '\n\nThe last word.' }, { run: after.command }];
  const board = await TestBoard.create(sluice, { script: [scene('backlog', turn)] });
  const id = await board.card();
  await before.reached();
  await page.goto(`${sluice.url}/?view=run&board=${board.key}&card=${id}`);
  const [box, end] = [page.getByLabel('Message'), page.getByRole('log').getByText('The last word.')];
  await box.pressSequentially('Nothing is streaming.', { delay: 50 });
  console.log(`  ${name}`);
  report('reference: a key, before it begins', (await takeFigures(page)).keys);

  let isOver = false;
  const over = after.reached().then(() => (isOver = true));
  before.open();
  while (!isOver) await page.keyboard.type('typing ', { delay: 50 });
  await over;
  await end.waitFor();
  const live = await takeFigures(page);
  const stored = 'SELECT sum(octet_length(data::text))::int AS bytes FROM "TranscriptEntry" WHERE "runId" = $1';
  const [{ bytes }] = await sluice.sql(stored, [`${id}.1`]);
  report('stored', `${(bytes / 1e6).toFixed(1)} MB`);
  report('a key, while it streams', live.keys);
  report('tasks over 50 ms, while it streams', live.tasks);
  report('the tab, at its end', await sizeOf(page));

  const began = performance.now();
  await page.reload();
  await end.waitFor();
  report('a new page shows the end', `${(performance.now() - began).toFixed(0)} ms`);
  await takeFigures(page);
  await page.getByRole('log').hover();
  for (let turns = 0; turns < 200; turns++) await page.mouse.wheel(0, -3000);
  report('tasks over 50 ms, in 200 turns of the wheel', (await takeFigures(page)).tasks);
  report('the tab, after them', await sizeOf(page));
  const resident = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(sluice.process.pid)]));
  report("the server's memory", `${Math.round(resident / 1024)} MB`);
  await must(sluice.owner.steer('stop', id));
}

/** It has a server of its own, whose memory is that of the floods alone. */
export async function benchLongRun() {
  const sluice = await Sluice.start();
  const browser = await chromium.launch({ executablePath: await which('chromium') });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await page.addInitScript(observe);
    await page.goto((await sluice.owner.request('mutation { createSignInLink { ... on SignInLink { url } } }')).url);
    for (const [name, steps] of Object.entries(FLOODS)) await watchFlood(sluice, page, name, steps);
  } finally {
    await browser.close();
    await sluice.remove();
  }
}
