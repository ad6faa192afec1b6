import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { descendants, everyNode, PAGES } from '../support/docs.js';
import { referenceAt, REFERENCES } from '../support/references.js';
import { ROOT } from '../support/scratch.js';

const anchorOf = (heading) =>
  descendants(heading)
    .map(({ value = '' }) => value.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, ''))
    .join('')
    .replaceAll(' ', '-');

const ANCHORS = new Set(everyNode('heading').map((heading) => `${heading.path}#${anchorOf(heading)}`));

const LINKS = everyNode('link', 'image')
  .filter(({ url }) => !URL.canParse(url))
  .map(({ url, path, place }) => {
    const [file, anchor] = url.split('#');
    return { place, url, from: path, to: file ? join(dirname(path), file) : path, anchor };
  });

test('every link leads to a file, and to a heading if it names one', () => {
  const isSound = ({ to, anchor }) => (anchor ? ANCHORS.has(`${to}#${anchor}`) : existsSync(join(ROOT, to)));

  expect(LINKS.length).toBeGreaterThan(100);
  expect(LINKS.filter((link) => !isSound(link)).map(({ place, url }) => `${place} ${url}`)).toEqual([]);
});

test('every page of the docs is at most two links from the README', () => {
  const linkedFrom = (pages) => LINKS.filter(({ from }) => pages.includes(from)).map(({ to }) => to);
  const near = linkedFrom(['README.md', ...linkedFrom(['README.md'])]);

  expect(PAGES.filter((page) => page.startsWith('docs/') && !near.includes(page))).toEqual([]);
});

test.each(REFERENCES)('%s says what the code does. `npm run schema` writes it', async (path) => {
  expect(readFileSync(join(ROOT, path), 'utf8')).toBe(await referenceAt(path));
});
