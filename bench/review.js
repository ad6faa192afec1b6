import { maxBy, sumBy } from 'es-toolkit';
import { chromium } from 'playwright-core';
import which from 'which';
import { TestBoard } from '../server/test/support/board.js';
import { SHOP } from '../server/test/support/repository.js';
import { report } from './measure.js';

const CHANGED_LINES = 20_000;
const LONG_TASK_MS = 50;
const SENTENCE = 'This rounds half a cent the wrong way, and the invoice will not agree with it.';

/** Every second line differs between two rates, so each removed line has words to mark in the one that replaces it. */
function sources(files, rate) {
  const lineAt = (n) => `export const price${n} = (cents: number) => round(cents * ${n % 2 ? rate : 1}, 'half up');\n`;
  const text = Array.from({ length: CHANGED_LINES / files }, (_, n) => lineAt(n)).join('');
  return Object.fromEntries(
    Array.from({ length: files }, (_, n) => [`src/${n % 20}/price-${n}.ts`, `// ${n}\n${text}`]),
  );
}

/** The tasks of the page's main thread. `cpu` leaves out the time in which a task waited for a core. */
async function trace(page, step) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ['-*', 'disabled-by-default-devtools.timeline'] });
  const began = performance.now();
  await step();
  const took = performance.now() - began;
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mains = traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(({ tid }) => tid);
  const tasks = traceEvents.filter(({ name, tid, tdur }) => name === 'RunTask' && tdur && mains.includes(tid));
  return { took, tasks: tasks.map(({ dur, tdur }) => ({ wall: dur / 1000, cpu: tdur / 1000 })) };
}

/** Runs in the page. */
async function scroll(list, { frames, pixels }) {
  for (let frame = 0; frame < frames; frame++) {
    list.scrollTop += pixels ?? list.scrollHeight / frames;
    await new Promise(globalThis.requestAnimationFrame);
  }
}

export async function benchReview(sluice) {
  const browser = await chromium.launch({ executablePath: await which('chromium') });
  try {
    for (const files of [1, 500]) await benchDiff(sluice, await browser.newPage(), files);
  } finally {
    await browser.close();
  }
}

async function benchDiff(sluice, page, files) {
  const board = await TestBoard.create(sluice, { files: { ...SHOP, ...sources(files, 1.1) } });
  const { id } = await board.cardBuilt(sources(files, 1.2), { paths: ['**'] });
  await page.goto((await sluice.owner.request('mutation { createSignInLink { ... on SignInLink { url } } }')).url);
  const list = page.locator('[aria-label=Diff]');
  const line = list.locator('[aria-label^="Comment on"]').first();

  async function time(work, step, steps) {
    const { took, tasks } = await trace(page, step);
    const cost = steps ? `${(sumBy(tasks, ({ cpu }) => cpu) / steps).toFixed(1)} ms each` : `${Math.round(took)} ms`;
    const long = (clock) => tasks.filter((task) => task[clock] > LONG_TASK_MS).length;
    const longest = Math.round(maxBy(tasks, ({ cpu }) => cpu).cpu);
    report(
      `20,000 lines in ${files} file${files > 1 ? 's' : ''}: ${work}`,
      `${cost}, longest task ${longest} ms, ${long('cpu')} long (${long('wall')} by the wall clock)`,
    );
  }

  await time('open', async () => {
    await page.goto(`${sluice.url}/?view=review&board=${board.key}&card=${id}`);
    await line.waitFor();
  });
  await time('scroll 300 frames of 100 px', () => list.evaluate(scroll, { frames: 300, pixels: 100 }), 300);
  await time('drag to the end in 100 frames', () => list.evaluate(scroll, { frames: 100 }), 100);
  await page.keyboard.press('k');
  await line.click();
  await page.locator('textarea').waitFor();
  await time(`type ${SENTENCE.length} characters`, () => page.keyboard.type(SENTENCE), SENTENCE.length);
  report('  elements on the page', String(await page.locator('*').count()));
  await page.close();
}
