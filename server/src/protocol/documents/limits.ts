import type { Path, Problem } from './problem.js';

export const MAX_DOCUMENT_BYTES = 2 * 1024 * 1024;
export const MAX_NESTING = 32;
/** Anchors count too, since the parser looks through all of them for each alias. */
export const MAX_ALIASES = 2000;
/** Keys, values, punctuation and spaces. Parsing costs by the token, and this allows about 50,000 lines. */
export const MAX_YAML_TOKENS = 400_000;

export const TOO_LARGE = `is larger than the limit of ${MAX_DOCUMENT_BYTES / 1024 / 1024} MB`;
export const TOO_DEEP = `is nested deeper than the limit of ${MAX_NESTING} levels`;

/** The first value that could not be stored or printed again, if any. */
export function findUnstorable(value: unknown, path: Path = []): Problem | undefined {
  if (typeof value === 'string' && value.includes('\0')) return { path, message: 'holds a NUL character' };
  if (typeof value !== 'object' || value === null) return undefined;
  if (path.length >= MAX_NESTING) return { path: path.slice(0, 3), message: TOO_DEEP };
  for (const [step, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const problem = findUnstorable(child, [...path, step]);
    if (problem) return problem;
  }
  return undefined;
}
