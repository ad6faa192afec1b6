import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { newProject } from '../fitness/project.js';
import { createRepository, git } from '../support/repository.js';
import { ROOT } from '../support/scratch.js';

export const repositoryWith = (files) => createRepository(newProject(), files);

/** What is in the checkout and not in its last commit, ignored files included. */
export const additionsTo = (repository) =>
  git(repository, 'status', '--porcelain', '--ignored', '--untracked-files=all').match(/\S+$/gm) ?? [];

/** Runs the built `sluice init`, with a temporary folder of its own. */
export async function init(cwd, ...args) {
  const temporary = newProject();
  const child = spawn(process.execPath, [join(ROOT, 'server/dist/cli/main.js'), 'init', ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: newProject(), TMPDIR: temporary, GIT_CONFIG_NOSYSTEM: '1' },
  });
  const [[code], stdout, stderr] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
  return { code, stdout, stderr, temporary };
}
