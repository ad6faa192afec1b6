import picomatch from 'picomatch';
import { z } from 'zod';
import { timed } from '../../../protocol/globs.js';
import { clip } from '../../../protocol/text.js';
import { grepping, linesOfGit } from './git.js';
import { repositoryOf } from './paths.js';
import { defineTool, type Action } from './tool.js';

const MOST_LINES = 200;
const LONGEST_LINE = 300;

const SEARCHES = { kind: 'search', readsOnly: true } as const;
const GLOB = z.string().min(1).max(500);

/** One with no slash matches a name in any folder. */
const matcherOf = (pattern: string, cwd: string) =>
  timed([pattern], picomatch(pattern.replace(`${cwd}/`, ''), { dot: true, basename: !pattern.includes('/') }));

function listing(title: string, lines: () => AsyncIterable<string>, keeps: (line: string) => boolean): Action {
  async function run() {
    const found: string[] = [];
    for await (const line of lines()) {
      if (!keeps(line)) continue;
      if (found.length === MOST_LINES) return { text: `${found.join('\n')}\n[There are more. Narrow the search.]` };
      found.push(clip(line.replaceAll('\0', ':'), LONGEST_LINE));
    }
    return { text: found.join('\n') || 'Nothing was found.' };
  }
  return { title, asks: false, run };
}

export const glob = defineTool({
  ...SEARCHES,
  name: 'glob',
  description: 'Lists the files that match a pattern, such as src/**/*.{ts,tsx}. Ignored files are left out.',
  input: z.object({ pattern: GLOB }),
  prepare({ pattern }, place) {
    // Only a repository's files can be listed without being read.
    const args = repositoryOf(place.cwd)
      ? ['ls-files', '-co', '--exclude-standard', '--deduplicate']
      : grepping('-l', '-e', '');
    const files = () => linesOfGit(args, place);
    return listing(`Find ${pattern}`, files, matcherOf(pattern, place.cwd));
  },
});

export const grep = defineTool({
  ...SEARCHES,
  name: 'grep',
  description: 'Finds the lines that match a Perl regular expression. Ignored files are left out.',
  input: z.object({ pattern: z.string().min(1), glob: GLOB.describe('Only in these files').nullish() }),
  prepare({ pattern, glob: only }, place) {
    const isWanted = only ? matcherOf(only, place.cwd) : () => true;
    const lines = () => linesOfGit(grepping('-n', '-z', '-P', '-e', pattern), place);
    let path = '';
    return listing(`Search for ${pattern}`, lines, (line) => {
      // What follows a carriage return comes as a line of its own, which names no file.
      if (line.includes('\0')) path = line.slice(0, line.indexOf('\0'));
      return isWanted(path) && !place.guard.covers(path);
    });
  },
});
