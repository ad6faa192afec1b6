import { invalid, type Refusal } from '../refusal.js';

export type Path = readonly (string | number)[];

/** One thing wrong with a document. */
export interface Problem {
  path: Path;
  message: string;
}

/** A parsed document that can say where a path was written. */
export interface Document {
  value: unknown;
  locate?: (path: Path) => string;
}

const MOST_SHOWN = 10;

/** Problems in a part of a document, as problems of the whole. */
export const within = (parent: Path, problems: Problem[]): Problem[] =>
  problems.map(({ path, message }) => ({ path: [...parent, ...path], message }));

export function formatPath(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return steps.join('').replace(/^\./, '') || '(top level)';
}

export function describeProblems(problems: Problem[], locate?: Document['locate']): string[] {
  const lines = problems
    .slice(0, MOST_SHOWN)
    .map(({ path, message }) => `${locate ? `${locate(path)}: ` : ''}${formatPath(path)} ${message}`);
  return problems.length > MOST_SHOWN ? [...lines, `and ${problems.length - MOST_SHOWN} more`] : lines;
}

export const refuseDocument = (document: Document, problems: Problem[]): Refusal =>
  invalid(describeProblems(problems, document.locate).join('\n'));
