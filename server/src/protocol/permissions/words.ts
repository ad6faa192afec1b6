import type { Word as Syntax, WordPart } from 'unbash';
import type { Word } from './act.js';

/** A word's value, up to the first part that only a running shell could tell. */
export function wordOf({ text: source, value, parts }: Syntax, home: string): Word {
  const values = parts ? parts.flatMap((part) => valuesOf(part, home)) : [value];
  const unknown = values.indexOf(null);
  const text = (unknown < 0 ? values : values.slice(0, unknown)).join('');
  if (/^~(\/|$)/.test(source)) return { text: home + text.slice(1), isExact: unknown < 0 };
  // Another user's home, or zsh's `=program`.
  if (/^(~|=\w)/.test(source)) return { text: '', isExact: false };
  return { text, isExact: unknown < 0 };
}

function valuesOf(part: WordPart, home: string): (string | null)[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
      return [part.value];
    case 'AnsiCQuoted':
      // Shells differ on what a NUL does to the rest of the word.
      return [part.value.includes('\0') ? null : part.value];
    case 'DoubleQuoted':
      return part.parts.flatMap((inner) => valuesOf(inner, home));
    default:
      return [part.text === '$HOME' || part.text === '${HOME}' ? home : null];
  }
}
