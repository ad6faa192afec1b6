import { invalid, type Refusal } from '../../protocol/refusal.js';
import { messageOf } from '../../protocol/text.js';

const LEADING_FLAGS = /^(?:\(\?[aimsux]+\))*/;

const ESCAPE = String.raw`\\(?:[0-7]{3}|0[0-7]?|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^])`;
const SET = String.raw`\[\^?\]?(?:\\[^]|[^\\\]])*\]`;
const GROUP = String.raw`\(\?(?:#[^)]*\)|P=\w+\)|P<|[aimsux]*(?:-[imsx]+)?:)`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|${SET}|${GROUP}|\{\d*,\d*\}|\{\d+\}|[^]`, 'uy');
const SPECIAL_IN_SET = new RegExp(String.raw`${ESCAPE}|\]`, 'gu');

const WORD = String.raw`\p{L}\p{N}_`;
const [START, END] = ['^', '$'];

/** In Python these know all of Unicode, unless the `a` flag is set. */
const UNICODE_IN_SET: Record<string, string> = { '\\w': WORD, '\\d': '\\p{Nd}', '\\D': '\\P{Nd}' };
const UNICODE: Record<string, string> = {
  ...UNICODE_IN_SET,
  '\\w': `[${WORD}]`,
  '\\W': `[^${WORD}]`,
  '\\b': `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`,
  '\\B': `(?:(?<=[${WORD}])(?=[${WORD}])|(?<![${WORD}])(?![${WORD}]))`,
};

/** A pattern that was written for Python's `re`, as it would read with IGNORECASE. It throws if that is no pattern. */
export function toRegExp(pattern: string): RegExp {
  const leading = LEADING_FLAGS.exec(pattern)?.[0] ?? '';
  // The flags in force, for each group that is open.
  const scopes = [leading];
  let source = '';
  for (let at = leading.length; at < pattern.length;) {
    const flags = scopes.at(-1) ?? '';
    const token = tokenAt(pattern, at, flags);
    if (token === ')') scopes.pop();
    else if (token.startsWith('(') && !token.endsWith(')')) scopes.push(flagsInside(token, flags));
    source += translate(token, flags);
    at += token.length;
  }
  return new RegExp(source, 'iu');
}

export function readPattern(pattern: string): RegExp | Refusal {
  try {
    return toRegExp(pattern);
  } catch (error) {
    // The engine's message quotes the translation, which the author never wrote.
    return invalid(`is not usable as a regular expression: ${messageOf(error).split(': ').at(-1)?.toLowerCase()}`);
  }
}

function tokenAt(pattern: string, at: number, flags: string): string {
  const token = flags.includes('x') && pattern[at] === '#' ? /.*/y : TOKEN;
  token.lastIndex = at;
  return token.exec(pattern)?.[0] ?? pattern.slice(at);
}

function flagsInside(opening: string, outer: string): string {
  const [, on = '', off = ''] = /^\(\?(\w*)-?(\w*):$/.exec(opening) ?? [];
  if (off.includes('i')) throw new SyntaxError('letter case cannot be made to matter');
  return (outer + on).replace(/\w/g, (flag) => (off.includes(flag) ? '' : flag));
}

function translate(token: string, flags: string): string {
  if (flags.includes('x') && /^[\s#]/.test(token)) return '';
  switch (token) {
    case '.':
      return flags.includes('s') ? '[^]' : '[^\\n]';
    case '^':
      return flags.includes('m') ? `(?<=${START}|\\n)` : START;
    case '$':
      return flags.includes('m') ? `(?=\\n|${END})` : `(?=\\n?${END})`;
    case '\\A':
      return START;
    case '\\Z':
    case '\\z':
      return END;
    case '(?P<':
      return '(?<';
    case '{':
    case '}':
    case ']':
      return `\\${token}`;
  }
  if (token.startsWith('\\')) return translateEscape(token, flags.includes('a') ? {} : UNICODE);
  if (token.startsWith('[') && token.length > 1) return translateSet(token, flags.includes('a') ? {} : UNICODE_IN_SET);
  if (token.startsWith('(?#')) return '';
  if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`;
  if (token.startsWith('(?')) return '(?:';
  return token.replace('{,', '{0,');
}

function translateSet(set: string, classes: Record<string, string>): string {
  // Python takes a `]` that comes first as a member, so this set was never closed.
  if (/^\[\^?\]$/.test(set)) return '[';
  const members = set.slice(1, -1);
  return `[${members.replace(SPECIAL_IN_SET, (one) => (one === ']' ? '\\]' : translateEscape(one, classes)))}]`;
}

function translateEscape(escape: string, classes: Record<string, string>): string {
  const body = escape.slice(1);
  if (/^(0|[0-7]{3})/.test(body)) return codePoint(Number.parseInt(body, 8));
  if (/^U./.test(body)) return codePoint(Number.parseInt(body.slice(1), 16));
  if (body === 'a') return codePoint(7);
  if (/^[^a-z\d]/i.test(body)) return codePoint(body.codePointAt(0) ?? 0);
  return classes[escape] ?? escape;
}

const codePoint = (code: number) => `\\u{${code.toString(16)}}`;
