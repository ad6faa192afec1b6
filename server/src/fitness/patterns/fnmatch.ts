const TOKEN = /\[(?:![^]|[^!])[^\]]*\]|[^]/gu;

/**
 * A test for Entrix's globs, which are Python's `fnmatch`: the whole path, in its own letter case, with `?`, `[set]`,
 * `[!set]`, and a `*` that also crosses `/`.
 */
export function fnmatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => toRegExp(glob.replace(/^(\.\/)+/, '')));
  return (path) => patterns.some((pattern) => pattern.test(path));
}

function toRegExp(glob: string): RegExp {
  const [first, ...rest] = glob.replace(TOKEN, translate).split('*');
  const last = rest.pop();
  // The earliest place for a piece between two stars is always good enough. Never trying another keeps this quick.
  const middle = rest.map((piece, index) => `(?=(.*?${piece}))\\${index + 1}`).join('');
  return new RegExp(`^${first}${middle}${last === undefined ? '' : `.*${last}`}$`, 'su');
}

function translate(token: string): string {
  if (token === '*') return token;
  if (token === '?') return '.';
  if (!token.startsWith('[') || token === '[') return literal(token);

  const isNegated = token.startsWith('[!');
  const members = token.slice(isNegated ? 2 : 1, -1).replace(/(.)(?:-(.))?/gsu, (_, from: string, to?: string) => {
    if (to === undefined) return literal(from);
    return codeOf(from) <= codeOf(to) ? `${literal(from)}-${literal(to)}` : '';
  });
  return `[${isNegated ? '^' : ''}${members}]`;
}

const codeOf = (character: string) => character.codePointAt(0) ?? 0;
const literal = (character: string) => `\\u{${codeOf(character).toString(16)}}`;
