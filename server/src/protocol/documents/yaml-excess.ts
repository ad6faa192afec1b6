import { sumBy } from 'es-toolkit';
import { isAlias, Lexer, visit, type Alias, type Document, type Node } from 'yaml';
import { MAX_ALIASES, MAX_DOCUMENT_BYTES, MAX_NESTING, MAX_YAML_TOKENS, TOO_DEEP, TOO_LARGE } from './limits.js';

const BRACKETS = new Map(Object.entries({ '[': 1, '{': 1, ']': -1, '}': -1 }));

/** Why the text would cost too much to parse, if it would. */
export function excessOfText(source: string): string | undefined {
  let [count, depth] = [0, 0];
  for (const token of new Lexer().lex(source)) {
    if (++count > MAX_YAML_TOKENS) return `has more YAML tokens than the limit of ${MAX_YAML_TOKENS}`;
    depth = Math.max(0, depth + (BRACKETS.get(token) ?? 0));
    if (depth > MAX_NESTING) return TOO_DEEP;
  }
  return undefined;
}

/**
 * Why its aliases would cost too much to follow, if they would. The library's own limit counts the uses of each anchor,
 * whatever its size, and takes quadratic time to do it.
 */
export function excessOfAliases(document: Document, sourceLength: number): string | undefined {
  const marked: Node[] = [];
  visit(document, {
    Node(_, node) {
      if (isAlias(node) || node.anchor) marked.push(node);
    },
  });
  if (marked.length > MAX_ALIASES) return `has more anchors and aliases than the limit of ${MAX_ALIASES}`;

  const anchors = new Map<string | undefined, Node>();
  const expanded: { at: number; length: number }[] = [];
  const lengthOf = ({ source, range }: Alias) => {
    const [start, end] = anchors.get(source)?.range ?? [0, 0];
    const holdsItself = (range?.[0] ?? 0) < end;
    const added = sumBy(expanded, ({ at, length }) => (at >= start && at < end ? length : 0));
    return holdsItself ? Infinity : end - start + added;
  };
  for (const node of marked) {
    if (isAlias(node)) expanded.push({ at: node.range?.[0] ?? 0, length: lengthOf(node) });
    else anchors.set(node.anchor, node);
  }
  const whole = sourceLength + sumBy(expanded, ({ length }) => length);
  return whole > MAX_DOCUMENT_BYTES ? `${TOO_LARGE} once its aliases are written out` : undefined;
}
