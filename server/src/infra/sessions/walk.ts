import { readdirSync } from 'node:fs';
import picomatch from 'picomatch';

/** A folder that is there, and could not be read. */
export class Unreadable {
  constructor(
    readonly path: string,
    readonly error: unknown,
  ) {}
}

type Step = '**' | ((name: string) => boolean);

const ABSENT = ['ENOENT', 'ENOTDIR'];

/**
 * The paths under `root` that fit a glob. Only `**` has no bound, and it follows no link, so a cycle of links ends.
 * It gives null for each folder that it reads, so that its caller can pause also where nothing fits.
 */
export function walk(root: string, glob: string): Generator<string | Unreadable | null> {
  const steps = glob.split('/').filter(Boolean);
  if (steps.at(-1) === '**') steps.push('*');
  return within(root, steps.map(stepOf));
}

function stepOf(part: string): Step {
  if (part === '**') return part;
  const pattern = picomatch.makeRe(part, { nonegate: true });
  return (name) => pattern.test(name);
}

function* within(folder: string, steps: Step[]): Generator<string | Unreadable | null> {
  let entries;
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (!ABSENT.includes((error as NodeJS.ErrnoException).code ?? '')) yield new Unreadable(folder, error);
    return;
  }
  yield null;
  const [step, ...rest] = steps.slice(steps.findIndex((one) => one !== '**'));
  for (const entry of entries) {
    const path = `${folder}/${entry.name}`;
    if (steps[0] === '**' && entry.isDirectory()) yield* within(path, steps);
    if (typeof step !== 'function' || !step(entry.name)) continue;
    if (rest.length > 0) yield* within(path, rest);
    else if (!entry.isDirectory()) yield path;
  }
}
