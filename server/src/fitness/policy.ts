import { posix } from 'node:path';
import { Schema, TEXT } from '../protocol/documents/schema.js';
import { parseYamlFile } from '../protocol/documents/yaml.js';
import { Refusal } from '../protocol/refusal.js';
import { readDimension, type Dimension } from './dimension.js';

/** In order of preference. */
export const FITNESS_FOLDERS = ['docs/fitness', 'fitness'];

export const NO_METRICS = 'no metric was found in docs/fitness/*.md or fitness/*.md';

const NEVER_LOADED = ['README.md', 'REVIEW.md'];

/** A repository's files, whether on disk or in a commit. Paths start at its root. */
export interface PolicyFiles {
  /** Every file, or with `has`, at least those in the fitness folders. */
  paths: string[];
  /** Whether there is such a file, for one that `paths` leaves out. */
  has?: (path: string) => boolean;
  read: (path: string) => Promise<string>;
}

const manifestSchema = new Schema<{ evidence_files: string[] }>({
  type: 'object',
  required: ['evidence_files'],
  properties: { evidence_files: { type: 'array', items: TEXT } },
});

const folderInUse = (paths: string[]) =>
  FITNESS_FOLDERS.find((folder) => paths.some((path) => path.startsWith(`${folder}/`)));

/** The path of the file with this name in the fitness folder, or null if there is none. */
export function findFitnessFile({ paths }: Pick<PolicyFiles, 'paths'>, name: string): string | null {
  const folder = folderInUse(paths);
  return folder && paths.includes(`${folder}/${name}`) ? `${folder}/${name}` : null;
}

/** The dimensions of every scope, in the order of their paths. Only a broken file is refused: having none is not. */
export async function loadDimensions(files: PolicyFiles): Promise<Dimension[] | Refusal> {
  const found = await discover(files);
  if (found instanceof Refusal) return found;

  const dimensions: Dimension[] = [];
  for (const path of [...new Set(found)].filter((one) => !NEVER_LOADED.includes(posix.basename(one))).sort()) {
    const dimension = readDimension(await files.read(path), path);
    if (dimension instanceof Refusal) return dimension;
    if (dimension) dimensions.push(dimension);
  }
  return dimensions;
}

async function discover({ paths, has, read }: PolicyFiles): Promise<string[] | Refusal> {
  const manifestPath = findFitnessFile({ paths }, 'manifest.yaml');
  if (!manifestPath) {
    const folder = folderInUse(paths);
    return paths.filter((path) => path.endsWith('.md') && posix.dirname(path) === folder);
  }

  const exists = (path: string) => paths.includes(path) || has?.(path);
  const manifest = manifestSchema.read(parseYamlFile(await read(manifestPath), manifestPath), ({ evidence_files }) =>
    evidence_files.flatMap((path, index) =>
      exists(posix.normalize(path)) ? [] : [{ path: ['evidence_files', index], message: 'is not a file here' }],
    ),
  );
  return manifest instanceof Refusal ? manifest : manifest.evidence_files.map((path) => posix.normalize(path));
}

/** False if no metric is a hard gate or has a weight, so that any change would pass. */
export const canFail = (dimensions: readonly Dimension[]) =>
  dimensions.some(({ weight, metrics }) => metrics.some(({ hard }) => hard || weight > 0));
