import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { sortBy, sumBy, uniq, words } from 'es-toolkit';
import { z } from 'zod';
import { clip } from '../../../protocol/text.js';
import { grepping, linesOfGit } from './git.js';
import { defineTool, type Place } from './tool.js';

const LONGEST_LINE = 200;
const MOST_TERMS = 8;
const [WEIGHED_FILES, SHOWN_FILES, SHOWN_LINES] = [300, 8, 4];
const [USUAL_BYTES, MOST_BYTES] = [6000, 1024 * 1024];

export const search = defineTool({
  name: 'search',
  kind: 'search',
  readsOnly: true,
  description:
    'Ranks files by how well they fit a few keywords, and shows their best lines. For when you do not know the exact name.',
  input: z.object({ query: z.string().min(1) }),
  prepare: ({ query }, place) => ({
    title: `Search for ${query}`,
    asks: false,
    run: async () => ({ text: (await ranked(query, place)).join('\n\n') || 'Nothing was found.' }),
  }),
});

interface Term {
  term: string;
  /** Matching lines, by file. */
  counts: Map<string, number>;
  /** The rarer, the more. */
  weight: number;
}

/** BM25 over counts that git makes afresh, so there is no index to build, hold in memory or find out of date. */
async function ranked(query: string, place: Place): Promise<string[]> {
  const stems = words(query).map((word) => word.toLowerCase().replace(/(?<=\w{4})(ing|ed|e?s)$/, ''));
  const wanted = uniq(stems.filter((stem) => Buffer.byteLength(stem) > 1)).slice(0, MOST_TERMS);
  const counted = await Promise.all(wanted.map(async (term) => ({ term, counts: await countsOf(term, place) })));
  const paths = uniq(counted.flatMap(({ counts }) => [...counts.keys()]));
  const terms = counted.map((one) => ({ ...one, weight: Math.log(1 + (paths.length + 1) / (one.counts.size + 0.5)) }));

  const likely = sortBy(
    paths.map((path) => ({ path, score: -scoreOf(path, terms, USUAL_BYTES) })),
    ['score'],
  );
  const weighed = likely.slice(0, WEIGHED_FILES).map(async ({ path }) => {
    const { size } = await stat(join(place.cwd, path)).catch(() => ({ size: Infinity }));
    return size > MOST_BYTES ? [] : [{ path, score: -scoreOf(path, terms, size) }];
  });
  const best = sortBy((await Promise.all(weighed)).flat(), ['score']).slice(0, SHOWN_FILES);
  return Promise.all(
    best.map(async ({ path }) => excerptOf(path, await readFile(join(place.cwd, path), 'utf8'), terms)),
  );
}

async function countsOf(term: string, place: Place): Promise<Term['counts']> {
  const counts = new Map<string, number>();
  for await (const line of linesOfGit(grepping('-c', '-z', '-i', '-F', '-e', term), place)) {
    const [path = '', count] = line.split('\0');
    if (!place.guard.covers(path)) counts.set(path, Number(count));
  }
  return counts;
}

function scoreOf(path: string, terms: Term[], bytes: number): number {
  return sumBy(terms, ({ term, counts, weight }) => {
    const count = counts.get(path) ?? 0;
    const inText = (count * 2.2) / (count + 1.2 * (0.25 + (0.75 * bytes) / USUAL_BYTES));
    return weight * (inText + (path.toLowerCase().includes(term) ? 1 : 0));
  });
}

function excerptOf(path: string, content: string, terms: Term[]): string {
  const lines = content.split('\n').map((line, index) => {
    const score = -sumBy(terms, ({ term, weight }) => (line.toLowerCase().includes(term) ? weight : 0));
    return { number: index + 1, line, score };
  });
  const best = sortBy(
    lines.filter(({ score }) => score < 0),
    ['score'],
  ).slice(0, SHOWN_LINES);
  const rows = sortBy(best, ['number']).map(({ number, line }) => `  ${number}: ${clip(line.trim(), LONGEST_LINE)}`);
  return [path, ...rows].join('\n');
}
