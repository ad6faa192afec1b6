import { isEqual } from 'es-toolkit';
import { isBinary } from './change.js';
import { outline } from './outline.js';
import { SHELL, syntaxOf } from './tokens.js';

/** Lines that are neither blank nor comments. Their indentation stays, since YAML and Make give it meaning. */
export const meaningfulLines = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line) => !/^\s*($|#(?!!))/.test(line));

/** Whether two versions of a file differ only in spacing and comments. Binary files cannot be told apart as text. */
export function saysTheSame(path: string, before: string, after: string): boolean {
  if (isBinary(before) || isBinary(after)) return false;
  const syntax = syntaxOf(path, before);
  // To a shell, spaces and the choice of quotes matter.
  if (!syntax || syntax === SHELL) {
    const linesOf = (text: string) => meaningfulLines(text).map((line) => (syntax ? line.trimStart() : line));
    return isEqual(linesOf(before), linesOf(after));
  }
  const keysOf = (text: string) => outline(text, syntax).map(({ key }) => key);
  return isEqual(keysOf(before), keysOf(after));
}
