import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { metricsOf, type Dimension } from '../../fitness/dimension.js';
import { findFitnessFile, FITNESS_FOLDERS, loadDimensions, NO_METRICS } from '../../fitness/policy.js';
import { Refusal } from '../../protocol/refusal.js';
import { decodeSaved, messageOf } from '../../protocol/text.js';
import { readText } from '../arguments.js';
import { Failure } from '../output.js';

const ROOT_MARKS = ['package.json', 'Cargo.toml', '.git'];

export function orFail<T>(value: T | Refusal): T {
  if (value instanceof Refusal) throw new Failure(value.code, value.message);
  return value;
}

/** Whether a path leads to a file or a folder. Any path that leads nowhere, for whatever reason, is neither. */
const statOf = (path: string) => (existsSync(path) ? statSync(path) : undefined);
export const isFile = (path: string) => statOf(path)?.isFile() ?? false;
export const isFolder = (path: string) => statOf(path)?.isDirectory() ?? false;

/** The nearest project that has a fitness folder, up to the repository's top. Or else the nearest, or else here. */
export function findRoot(): string {
  const projects: string[] = [];
  for (let folder = process.cwd(); ; folder = dirname(folder)) {
    if (ROOT_MARKS.some((mark) => existsSync(join(folder, mark)))) projects.push(folder);
    if (existsSync(join(folder, '.git')) || folder === dirname(folder)) break;
  }
  const hasFitness = (project: string) => FITNESS_FOLDERS.some((folder) => isFolder(join(project, folder)));
  return projects.find(hasFitness) ?? projects[0] ?? process.cwd();
}

/** A path that the user named, as one from the root. It may start at the root or here, and need not exist. */
export function fromRoot(root: string, path: string): string {
  const startsHere = existsSync(path) && !existsSync(resolve(root, path));
  return relative(root, startsHere ? resolve(path) : resolve(root, path));
}

const fitnessPaths = (root: string) =>
  FITNESS_FOLDERS.filter((folder) => isFolder(join(root, folder))).flatMap((folder) =>
    readdirSync(join(root, folder))
      // A trailing slash keeps a folder from being read, while it still shows which fitness folder is in use.
      .map((name) => `${folder}/${name}${isFolder(join(root, folder, name)) ? '/' : ''}`),
  );

export async function dimensionsIn(root: string): Promise<Dimension[]> {
  const paths = fitnessPaths(root);
  const dimensions = orFail(
    await loadDimensions({
      paths,
      has: (path) => isFile(resolve(root, path)),
      read: (path) => readText(resolve(root, path)),
    }),
  );
  if (metricsOf(dimensions).length === 0) throw new Failure('not_found', `In ${root}, ${whyNoMetrics(paths)}.`);
  return dimensions;
}

function whyNoMetrics(paths: string[]): string {
  const manifest = findFitnessFile({ paths }, 'manifest.yaml');
  if (manifest) return `no metric was found in the files that ${manifest} lists`;
  const [used, hidden] = FITNESS_FOLDERS.filter((folder) => paths.some((path) => path.startsWith(`${folder}/`)));
  return hidden
    ? `no metric was found in ${used}/*.md, and ${hidden}/ is not read while ${used}/ has files`
    : NO_METRICS;
}

/** A file that a program wrote, which may be larger than any that a person does. */
export function readGenerated(path: string): string {
  try {
    return decodeSaved(readFileSync(path));
  } catch (error) {
    throw new Failure('invalid', `Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** Reads the file that `--config` names, or else the one of this name in the fitness folder. */
export async function readSettings<T>(
  root: string,
  { named, otherwise }: { named: string | undefined; otherwise: string },
  read: (text: string, name: string) => T | Refusal,
): Promise<T> {
  const path = named === undefined ? findFitnessFile({ paths: fitnessPaths(root) }, otherwise) : fromRoot(root, named);
  if (path === null) {
    throw new Failure('not_found', `The fitness folder of ${root} has no ${otherwise}. Name one with --config.`);
  }
  return orFail(read(await readText(resolve(root, path)), path));
}
