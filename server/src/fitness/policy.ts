import { posix } from 'node:path';
import { Schema, TEXT } from '../protocol/documents/schema.js';
import { parseYaml } from '../protocol/documents/yaml.js';
import { invalid, Refusal } from '../protocol/refusal.js';
import { digest } from '../protocol/text.js';
import { readDimension, type Dimension } from './dimension.js';

/** In order of preference. */
export const FITNESS_FOLDERS = ['docs/fitness', 'fitness'];

const NEVER_LOADED = ['README.md', 'REVIEW.md'];

/** The checks that judge a change. */
export interface Policy {
  dimensions: Dimension[];
  /** It changes when the checks do, and not when the prose around them does. */
  digest: string;
}

export interface PolicyFiles {
  /** Every file under FITNESS_FOLDERS, from the repository's root. */
  paths: string[];
  read: (path: string) => Promise<string>;
}

const manifestSchema = new Schema<{ evidence_files: string[] }>({
  type: 'object',
  required: ['evidence_files'],
  properties: { evidence_files: { type: 'array', items: TEXT } },
});

/** Loads the metrics that run locally. A policy that is absent, broken or unable to fail is refused. */
export async function loadPolicy(files: PolicyFiles): Promise<Policy | Refusal> {
  const paths = await discover(files);
  if (paths instanceof Refusal) return paths;

  const dimensions: Dimension[] = [];
  for (const path of paths.filter((one) => !NEVER_LOADED.includes(posix.basename(one))).sort()) {
    const dimension = readDimension(await files.read(path), path);
    if (dimension instanceof Refusal) return dimension;
    const metrics = dimension?.metrics.filter(({ scope }) => scope === 'local') ?? [];
    if (dimension && metrics.length > 0) dimensions.push({ ...dimension, metrics });
  }

  if (dimensions.length === 0) return invalid('no metric was found in docs/fitness/*.md or fitness/*.md');
  if (!dimensions.some(({ weight, metrics }) => weight > 0 || metrics.some(({ hard }) => hard))) {
    return invalid('no metric is a hard gate or has a weight, so none could ever fail');
  }
  return { dimensions, digest: digest(JSON.stringify(dimensions)) };
}

async function discover({ paths, read }: PolicyFiles): Promise<string[] | Refusal> {
  const folder = FITNESS_FOLDERS.find((one) => paths.some((path) => path.startsWith(`${one}/`)));
  const manifestPath = `${folder}/manifest.yaml`;
  if (!paths.includes(manifestPath))
    return paths.filter((path) => posix.dirname(path) === folder && path.endsWith('.md'));

  const manifest = manifestSchema.read(parseYaml(await read(manifestPath), manifestPath), ({ evidence_files }) =>
    evidence_files.flatMap((path, index) =>
      paths.includes(posix.normalize(path))
        ? []
        : [{ path: ['evidence_files', index], message: 'is not a file in docs/fitness/ or fitness/' }],
    ),
  );
  return manifest instanceof Refusal ? manifest : manifest.evidence_files.map((path) => posix.normalize(path));
}
