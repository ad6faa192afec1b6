import { isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseDocument, stringify, visit } from 'yaml';
import type { Tags } from 'yaml';
import { invalid, Refusal } from '../refusal.js';
import { messageOf } from '../text.js';
import { MAX_ALIASES, MAX_DOCUMENT_BYTES, MAX_NESTING, MAX_YAML_TOKENS, TOO_LARGE } from './limits.js';
import { formatPath, type Document, type Path } from './problem.js';

interface Options {
  /** Lines that stand before `text` in its file. */
  linesBefore?: number;
  version?: '1.1' | '1.2';
}

/** Text as it would be had it been saved without a byte order mark or CRLF. */
export const normalizeText = (text: string) => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

export const toYaml = (value: unknown) => stringify(value, { lineWidth: 0, aliasDuplicateObjects: false });

/** Parses YAML. Errors, here and from later validation, read `name:line:column: path message`. */
export function parseYaml(
  text: string,
  name: string,
  { linesBefore = 0, version = '1.2' }: Options = {},
): Document | Refusal {
  if (Buffer.byteLength(text) > MAX_DOCUMENT_BYTES) return invalid(`${name} ${TOO_LARGE}`);
  const source = normalizeText(text);
  if (hasTooManyTokens(source)) return invalid(`${name} has more YAML tokens than the limit of ${MAX_YAML_TOKENS}`);

  const lineCounter = new LineCounter();
  // The library's own check for repeated keys is quadratic, so findRepeatedKey does it.
  const options = { lineCounter, version, uniqueKeys: false, prettyErrors: false, logLevel: 'silent' } as const;
  const document = parseDocument(source, { ...options, ...(version === '1.1' && { customTags: asPeopleMeanIt }) });
  const at = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return `${name}:${line + linesBefore}:${col}`;
  };
  const refuseAt = (offset: number, message: string) =>
    invalid(`${at(offset)}: ${formatPath(pathAt(document.contents, offset))} ${message}`);

  const [error] = document.errors;
  if (error) return refuseAt(error.pos[0], `is not valid YAML: ${error.message}`);
  try {
    const repeated = findRepeatedKey(document);
    if (repeated !== undefined) return refuseAt(repeated, 'is given twice');
    const value: unknown = document.toJS({ maxAliasCount: MAX_ALIASES });
    return { value, locate: (path) => at(offsetOf(document.contents, path)) };
  } catch (cause) {
    return invalid(`${name} is not valid YAML: ${messageOf(cause)}`);
  }
}

/** In YAML 1.1, `y` and `n` stay text, as they do in Python. So do dates, which would turn 30 February into March. */
const asPeopleMeanIt = (tags: Tags): Tags =>
  tags.flatMap((tag): Tags => {
    if (typeof tag === 'string' || tag.collection) return [tag];
    if (tag.tag.endsWith(':timestamp')) return [];
    return [tag.tag.endsWith(':bool') && tag.test ? { ...tag, test: new RegExp(`(?=..)${tag.test.source}`) } : tag];
  });

function hasTooManyTokens(source: string): boolean {
  const tokens = new Lexer().lex(source);
  for (let count = 0; count <= MAX_YAML_TOKENS; count++) if (tokens.next().done) return false;
  return true;
}

const startOf = (node: unknown) => (isNode(node) ? node.range?.[0] : undefined) ?? 0;

function childrenOf(node: unknown): { step: string | number; start: number; node: unknown }[] {
  if (isSeq(node)) return node.items.map((item, step) => ({ step, start: startOf(item), node: item }));
  if (!isMap(node)) return [];
  return node.items.map(({ key, value }) => ({
    step: isScalar(key) ? String(key.value) : '?',
    start: startOf(key),
    node: value,
  }));
}

/** Where `path` was written, or else its nearest parent. */
function offsetOf(node: unknown, [step, ...rest]: Path, start = startOf(node)): number {
  const child = childrenOf(node).find((candidate) => candidate.step === step);
  return child ? offsetOf(child.node, rest, child.start) : start;
}

function pathAt(node: unknown, offset: number, depth = 0): Path {
  const child = depth < MAX_NESTING && childrenOf(node).findLast(({ start }) => start <= offset);
  return child ? [child.step, ...pathAt(child.node, offset, depth + 1)] : [];
}

function findRepeatedKey(document: ReturnType<typeof parseDocument>): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Map(_, map) {
      const seen = new Set<string | number>();
      offset = childrenOf(map).find(({ step }) => seen.size === seen.add(step).size)?.start;
      return offset === undefined ? undefined : visit.BREAK;
    },
  });
  return offset;
}
