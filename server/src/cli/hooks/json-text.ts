// jsonc-parser's own `modify` reformats the lines around an edit. These edits touch nothing else, and undo each other.
import { createScanner, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { Failure } from '../output.js';

/** JSON, with or without comments and a byte order mark. */
export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors);
  if (root && errors.length === 0) return root;
  const [first] = errors;
  const line = text.slice(0, first?.offset).split('\n').length;
  throw new Failure(
    'invalid',
    `line ${line} is not JSON (${first ? printParseErrorCode(first.error) : 'it is empty'})`,
  );
}

export const keyOf = (property: Node) => String(property.children?.[0]?.value);

/** Of two with one key, the last counts, as it does for `JSON.parse`. */
export const member = (node: Node | undefined, key: string) =>
  node?.type === 'object' ? node.children?.findLast((property) => keyOf(property) === key)?.children?.[1] : undefined;

export const insideOf = (text: string, container: Node) => text.slice(container.offset + 1, endOf(container) - 1);

export const withInside = (text: string, container: Node, inside: string) =>
  text.slice(0, container.offset + 1) + inside + text.slice(endOf(container) - 1);

/** Adds a last item to an array, or with a key to an object, laid out as its neighbours are. */
export function appended(text: string, container: Node, value: unknown, key?: string): string {
  const [inside, last] = [insideOf(text, container), container.children?.at(-1)];
  const end = container.offset + 1 + inside.trimEnd().length;
  const before = last ? `${text.slice(0, endOf(last))},${text.slice(endOf(last), end)}` : text.slice(0, end);
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;
  if (inside.trim() && !inside.includes('\n')) return `${before} ${label}${JSON.stringify(value)}${text.slice(end)}`;

  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const margin = newline + marginAt(text, container.offset);
  const item = `\n${label}${JSON.stringify(value, null, step)}`.replaceAll('\n', margin + step);
  return before + item + (inside.includes('\n') ? text.slice(end) : margin + text.slice(endOf(container) - 1));
}

/** Takes an item or a property out, with its comma. Comments beside it stay. */
export function without(text: string, item: Node): string {
  const siblings = item.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(item) - 1];
  const [start, end] = [text.slice(0, item.offset).trimEnd().length, endOf(item)];
  let [head, rest] = [text.slice(0, start), text.slice(end)];
  if (item !== siblings.at(-1)) rest = withoutComma(text, item).slice(end);
  else if (previous) head = withoutComma(text, previous).slice(0, start - 1);

  // The line break before the item may be what ends a comment.
  const isInComment = /\/\/.*$/.test(text.slice(previous ? endOf(previous) : item.parent?.offset, start));
  return head + (isInComment && !/^[ \t]*\r?\n/.test(rest) ? text.slice(start, item.offset) : '') + rest;
}

const endOf = ({ offset, length }: Node) => offset + length;

const marginAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';

function withoutComma(text: string, after: Node): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(after));
  scanner.scan();
  return text.slice(0, scanner.getTokenOffset()) + text.slice(scanner.getPosition());
}
