import { chromium } from 'playwright-core';
import which from 'which';

const SCREEN = { width: 1920, height: 1080 };

/** Gives `work` a function that opens a page with an empty cache, signed in as the owner unless it is told otherwise. */
export async function withBrowser(sluice, work) {
  const browser = await chromium.launch({ executablePath: await which('chromium') });
  try {
    const first = await browser.newPage();
    await first.goto((await sluice.owner.request('mutation { createSignInLink { ... on SignInLink { url } } }')).url);
    const storageState = await first.context().storageState();
    await first.close();
    return await work((options) => browser.newPage({ storageState, viewport: SCREEN, ...options }));
  } finally {
    await browser.close();
  }
}

/** Runs in the page. `shownAt` is when the first frame has been drawn with this text in such an element, and no spinner. */
export function watchFor([selector, text = '']) {
  const { document, MutationObserver, requestAnimationFrame } = globalThis;
  const has = (selector, text) =>
    [...document.querySelectorAll(selector)].some((one) => one.textContent.includes(text));
  globalThis.shownAt = new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      if (!has(selector, text) || has('[role=status]', 'Loading ')) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    const giveUp = () => reject(new Error(`No ${selector} has "${text}" in: ${document.body.innerText.slice(0, 500)}`));
    setTimeout(giveUp, 60_000);
  });
}

/** Runs in the page. */
export function weigh() {
  const { document } = globalThis;
  const fetched = performance.getEntriesByType('resource');
  const scripts = fetched.filter(({ name }) => name.endsWith('.js'));
  const answers = fetched.filter(({ initiatorType }) => initiatorType === 'fetch');
  const sum = (sizes) => sizes.reduce((a, b) => a + b, 0);
  const inline = sum([...document.scripts].map(({ text }) => text.length));
  let nodes = 0;
  for (const walker = document.createTreeWalker(document); walker.nextNode();) nodes++;
  return {
    nodes,
    elements: document.querySelectorAll('*').length,
    script: inline + sum(scripts.map(({ decodedBodySize }) => decodedBodySize)),
    scriptOnWire: inline + sum(scripts.map(({ transferSize }) => transferSize)),
    requests: answers.length,
    data: sum(answers.map(({ decodedBodySize }) => decodedBodySize)),
  };
}

/** From the start of navigation. It closes the page. */
export async function timeToShow(page, address, content, then) {
  try {
    await page.addInitScript(watchFor, content);
    await page.goto(address);
    return { shown: await page.evaluate('shownAt'), ...(await then?.(page)) };
  } finally {
    await page.close();
  }
}
