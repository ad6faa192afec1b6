import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stringify } from 'yaml';
import { bash, runToEnd } from '../../src/infra/executors/run-to-end.js';
import { ROOT, scratchFolder, writeFiles } from '../support/scratch.js';

const CLI = join(ROOT, 'server/dist/cli/main.js');

const folders = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A folder with these files, which goes when the tests end. */
export function newProject(files = {}) {
  const folder = scratchFolder();
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function newPlace(files) {
  const root = newProject(files);
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  return { root, shell: (line, watch) => runToEnd({ ...bash(line), cwd: root, env }, randomUUID(), watch) };
}

/** The files of a project with one dimension, which has all the weight. */
export const withMetrics = (...metrics) => ({
  'fitness/main.md': `---\n${stringify({ dimension: 'main', weight: 100, metrics })}---\n`,
});

/** Starts the built `sluice fitness`, with none of this machine's settings. */
export function startFitness(cwd, args, env = {}) {
  const child = spawn(process.execPath, [CLI, 'fitness', ...args], {
    cwd,
    env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', ...env },
  });
  const ended = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({
      code,
      stdout,
      stderr,
      get json() {
        return JSON.parse(stdout);
      },
    }),
  );
  return { child, ended };
}

export const fitness = (cwd, line, env) => startFitness(cwd, line.split(' '), env).ended;

export const resultsIn = ({ dimensions }) => dimensions.flatMap(({ results }) => results);
export const statesIn = (report) => Object.fromEntries(resultsIn(report).map(({ name, state }) => [name, state]));
