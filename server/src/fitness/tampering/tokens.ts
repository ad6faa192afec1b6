import { posix } from 'node:path';

// A closing mark is always optional, so that no text makes a pattern backtrack.
const DOUBLE = /"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?/;
const SINGLE = /'[^'\\\n]*(?:\\[^][^'\\\n]*)*'?/;
const SINGLE_BUT_NO_APOSTROPHE = new RegExp(`(?<!\\w)${SINGLE.source}`);
const TRIPLE = /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)/;
const TEMPLATE = /`[^`\\]*(?:\\[^][^`\\]*)*`?/;
const REGEX = /\/(?<=[(,=:[!&|?]\s*\/)(?:\\.|\[[^\]\n]*\]?|[^/\\[\n])+\/?/;
const GO_RAW = /`[^`]*`?/;
const RUST = /r#+"[^]*?(?:"#+|$)|"[^"\\]*(?:\\[^][^"\\]*)*"?|'(?:\\.[^'\n]{0,8}|[^'\\\n])'/;

const SLASHES = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const HASH = /(?<![$#{])#.*/;

// Comments that a tool obeys: build tags and an example's output, assertions about types, and shebangs.
const GO_DIRECTIVE = /\/\/(?:go:build| ?\+build).*|\/\/ ?(?:Unordered o|O)utput:.*(?:\n[ \t]*\/\/.*)*/;
const TS_DIRECTIVE = /\/\/ ?@ts-(?:expect-error|nocheck)/;
const SHEBANG = /^#!\/.*/;

export interface Syntax {
  pattern: RegExp;
  /** Whether indentation, and not braces, shows what a block holds. */
  indented: boolean;
}

function syntax(directive: RegExp, comment: RegExp, ...literals: RegExp[]): Syntax {
  const literal = literals.map(({ source }) => source).join('|');
  const pattern = `(${directive.source})|(${comment.source}|\\\\\\n)|(${literal})|\\n[ \\t]*|[\\w$]+|\\+\\+|\\S`;
  return { pattern: new RegExp(pattern, 'g'), indented: comment === HASH };
}

export const SHELL = syntax(SHEBANG, HASH, DOUBLE, SINGLE);

const SYNTAXES: [RegExp, Syntax][] = [
  [
    /\.([cm]?[jt]sx?(\.snap(shot)?)?|json[c5]?)$/i,
    syntax(TS_DIRECTIVE, SLASHES, DOUBLE, SINGLE_BUT_NO_APOSTROPHE, TEMPLATE, REGEX),
  ],
  [/\.go$/i, syntax(GO_DIRECTIVE, SLASHES, DOUBLE, SINGLE, GO_RAW)],
  [/\.(java|kt|scala|swift|dart|php|cs|c|h|cc|cpp|hpp)$/i, syntax(SHEBANG, SLASHES, DOUBLE, SINGLE)],
  [/\.rs$/i, syntax(SHEBANG, SLASHES, RUST)],
  [/\.(py|rb|exs)$/i, syntax(SHEBANG, HASH, TRIPLE, DOUBLE, SINGLE)],
  [/\.(sh|bash|zsh|bats)$/i, SHELL],
];

/** Undefined for a file that is not code. */
export const syntaxOf = (path: string, text: string): Syntax | undefined =>
  SYNTAXES.find(([name]) => name.test(posix.basename(path)))?.[1] ?? (/^#!.*sh\b/.test(text) ? SHELL : undefined);

export interface Token {
  text: string;
  /** The same, but a literal is `""`, so that words in it are not taken for code. */
  code: string;
  offset: number;
  /** How far its line is indented, if it is the first on that line. */
  indent: number | null;
}

/** What is left of a text without its comments, its spacing and its choice of quotes. */
export function tokenize(source: string, { pattern }: Syntax): Token[] {
  const tokens: Token[] = [];
  let indent: number | null = 0;
  for (const { 0: text, 1: directive, 2: comment, 3: literal, index: offset } of source.matchAll(pattern)) {
    if (text.startsWith('\n')) {
      indent = text.length - 1;
    } else if (!comment) {
      const plain = directive ? text.replace(/\s+/g, ' ').trim() : text.replace(/^'(.*)'$/, '"$1"');
      tokens.push({ text: plain, code: literal ? '""' : plain, offset, indent });
      indent = directive ? 0 : null;
    }
  }
  return tokens;
}
