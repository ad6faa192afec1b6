// Repositories of any size. Each size is generated once, and packed as a clone is.
import { execFileSync } from 'node:child_process';
import { commit, git, SHOP } from '../server/test/support/repository.js';
import { scratchFolder } from '../server/test/support/scratch.js';
import { sources } from './measure.js';

export const BUDGETS = {
  'fitness/file_budgets.json': JSON.stringify({ default_max_lines: 400, include_roots: ['src'], extensions: ['.js'] }),
};

const generated = new Map();

function generate(folder, count) {
  const files = Object.entries(sources(count)).map(
    ([path, text]) => `M 644 inline ${path}\ndata ${text.length}\n${text}`,
  );
  const heading = 'commit refs/heads/main\ncommitter Test <test@example.invalid> 1700000000 +0000\ndata 8\nSources\n';
  git(folder, 'init', '--bare', '--initial-branch=main');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: folder, input: heading + files.join('') });
  return folder;
}

/** A new checkout, with `files` committed on top of this many others. It goes when the server is removed. */
export function checkoutOf(sluice, count, files = SHOP) {
  const name = `${sluice.folder} ${count}`;
  if (!generated.has(name)) generated.set(name, generate(scratchFolder(sluice.folder), count));
  const folder = scratchFolder(sluice.folder);
  git(folder, 'clone', '--quiet', generated.get(name), '.');
  git(folder, 'remote', 'remove', 'origin');
  commit(folder, files);
  return folder;
}
