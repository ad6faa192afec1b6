import { memoize } from 'es-toolkit';
import { normalizeText } from '../../protocol/documents/yaml.js';
import { conflict, notFound, Refusal } from '../../protocol/refusal.js';
import { list } from '../../protocol/text.js';
import { CONFIG_PATH, readConfig, type RepositoryConfig } from '../config.js';
import { metricsOf, readDimension, type Dimension } from '../dimension.js';
import { findFitnessFile, loadDimensions, type PolicyFiles } from '../policy.js';
import { checksText, configText } from './proposed-files.js';
import { go } from './stacks/go.js';
import { make } from './stacks/make.js';
import { node } from './stacks/node.js';
import { python } from './stacks/python.js';
import { rust } from './stacks/rust.js';
import type { Project, Stack } from './stacks/stack.js';

/** Plain JSON data, so that it can be stored. */
export interface Proposal {
  /** What the repository was found to use, such as `Node`. */
  stacks: string[];
  /** The files that it lacks. */
  files: { path: string; text: string }[];
  /** What holds once those files are added to the ones that it has. */
  config: RepositoryConfig;
  dimensions: Dimension[];
}

/**
 * Proposes the set-up and the checks that a repository lacks. The refusal is `conflict` if it lacks nothing or a file is
 * in the way, `not_found` if no check could be found, and `invalid` if a file is broken. A `testCommand` takes the
 * place of the checks that would be found.
 */
export async function propose(files: PolicyFiles, testCommand?: string): Promise<Proposal | Refusal> {
  const project = projectOf(files);
  const own = await loadDimensions(files);
  if (own instanceof Refusal) return own;
  const hasChecks = metricsOf(own).length > 0;
  const hasConfig = project.has(CONFIG_PATH);
  if (hasChecks && hasConfig) return conflict(`The repository already has checks and ${CONFIG_PATH}.`);

  const stacks = await detect(project);
  if (stacks instanceof Refusal) return stacks;
  const checks = hasChecks ? null : proposeChecks(project, testCommand ? [typed(testCommand, stacks)] : stacks);
  if (checks instanceof Refusal) return checks;
  const setup = hasConfig ? null : configText(stacks);
  if (!checks && !setup) return conflict('The repository already has checks, and no set-up was found for it.');

  const proposed = [...(setup ? [{ path: CONFIG_PATH, text: setup }] : []), ...(checks ? [checks] : [])];
  const obstacle = project.paths.find((path) => proposed.some((file) => collide(file.path, path)));
  if (obstacle) return conflict(`${obstacle} is in the way of ${list(proposed.map(({ path }) => path))}.`);

  const config = readConfig(setup ?? (await project.text(CONFIG_PATH)));
  if (config instanceof Refusal) return config;
  const added = checks && readDimension(checks.text, checks.path);
  if (added instanceof Refusal) return added;
  return { stacks: stacks.map(({ name }) => name), files: proposed, config, dimensions: added ? [added] : own };
}

function projectOf({ paths, read }: PolicyFiles): Project {
  const all = new Set(paths);
  return {
    paths,
    has: (...anyOf) => anyOf.some((path) => all.has(path)),
    text: memoize(async (path: string) => (all.has(path) ? normalizeText(await read(path)) : '')),
  };
}

async function detect(project: Project): Promise<Stack[] | Refusal> {
  const stacks: Stack[] = [];
  for (const found of await Promise.all([node, python, go, rust].map(async (detector) => detector(project)))) {
    if (found instanceof Refusal) return found;
    if (found) stacks.push(found);
  }
  const targets = await make(project, stacks);
  return targets ? [...stacks, targets] : stacks;
}

const typed = (command: string, found: Stack[]): Stack => ({
  name: 'Typed',
  setup: [],
  checks: [{ name: 'tests', command, hard: true }],
  needsTidyRoot: found.some(({ needsTidyRoot }) => needsTidyRoot),
});

function proposeChecks(project: Project, stacks: Stack[]): Proposal['files'][number] | Refusal {
  if (stacks.every(({ checks }) => checks.length === 0)) {
    const cause =
      stacks.length > 0
        ? `The repository uses ${list(stacks.map(({ name }) => name))}, but has no test or lint command that runs once and ends`
        : "The repository's root has no package.json, pyproject.toml, requirements.txt, go.mod, Cargo.toml or Makefile";
    return notFound(`${cause}. Add one, or write the checks in fitness/checks.md.`);
  }
  const manifest = findFitnessFile(project, 'manifest.yaml');
  if (manifest) return conflict(`${manifest} lists no checks, and a file that it does not list would not be read.`);

  // Once docs/fitness/ exists, fitness/ is not read.
  const inDocs =
    stacks.some(({ needsTidyRoot }) => needsTidyRoot) || project.paths.some((path) => path.startsWith('docs/fitness/'));
  return { path: `${inDocs ? 'docs/' : ''}fitness/checks.md`, text: checksText(stacks) };
}

/** Also when a file stands where a folder is needed, or differs only in case, as on macOS it is the same file. */
function collide(one: string, other: string): boolean {
  const [a, b] = [`${one.toLowerCase()}/`, `${other.toLowerCase()}/`];
  return a.startsWith(b) || b.startsWith(a);
}
