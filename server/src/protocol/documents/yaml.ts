import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, stringify, visit } from 'yaml';
import type { Tags } from 'yaml';
import { invalid, Refusal } from '../refusal.js';
import { messageOf, NOT_UTF8 } from '../text.js';
import { MAX_DOCUMENT_BYTES, MAX_NESTING, TOO_DEEP, TOO_LARGE } from './limits.js';
import { formatPath, type Document, type Path } from './problem.js';
import { excessOfAliases, excessOfText } from './yaml-excess.js';

interface Options {
  /** Lines that stand before `text` in its file. */
  linesBefore?: number;
  version?: '1.1' | '1.2';
}

/** Text that was copied from a web page has these where YAML needs a space, and the parser blames something else. */
const PASTED_SPACE = /\u00A0(?<=^ *(?:-|[\w-]+:)?\u00A0)/m;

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
  const excess = excessOfText(source);
  if (excess) return invalid(`${name} ${excess}`);

  const lineCounter = new LineCounter();
  // The library's own check for repeated keys is quadratic, so findRepeatedKey does it.
  const options = { lineCounter, version, uniqueKeys: false, prettyErrors: false, logLevel: 'silent' } as const;
  const document = withoutStacks(() =>
    parseDocument(source, { ...options, ...(version === '1.1' && { customTags: asPeopleMeanIt }) }),
  );
  const at = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return `${name}:${line + linesBefore}:${col}`;
  };
  const refuseAt = (offset: number, message: string) =>
    invalid(`${at(offset)}: ${formatPath(pathAt(document.contents, offset))} ${message}`);

  const [error] = document.errors;
  if (error?.code === 'RESOURCE_EXHAUSTION') return invalid(`${name} ${TOO_DEEP}`);
  const pasted = error ? source.search(PASTED_SPACE) : -1;
  if (pasted >= 0) return invalid(`${at(pasted)}: is not valid YAML: this is a no-break space. Type a plain one`);
  if (error) return refuseAt(error.pos[0], `is not valid YAML: ${error.message}`);
  try {
    const repeated = findRepeatedKey(document);
    if (repeated !== undefined) return refuseAt(repeated, 'is given twice');
    const swelling = source.includes('*') && excessOfAliases(document, source.length);
    if (swelling) return invalid(`${name} ${swelling}`);
    const value: unknown = document.toJS({ maxAliasCount: -1 });
    return { value, locate: (path) => at(offsetOf(document.contents, path)) };
  } catch (cause) {
    return invalid(`${name} is not valid YAML: ${messageOf(cause)}`);
  }
}

/** For a file of rules that was decoded leniently. A garbled command or pattern would mean something else. */
export const parseYamlFile: typeof parseYaml = (text, name, options) =>
  denyGarbled(text, name, options?.linesBefore) ?? parseYaml(text, name, options);

export function denyGarbled(text: string, name: string, linesBefore = 0): Refusal | undefined {
  // That is also how a repository's file of many megabytes reads.
  if (text.startsWith('\0')) return invalid(`${name} is not text, or ${TOO_LARGE}`);
  const at = text.search(/[\0\uFFFD]/);
  return at < 0 ? undefined : invalid(`${name}:${linesBefore + text.slice(0, at).split('\n').length}: ${NOT_UTF8}`);
}

/** In YAML 1.1, `y` and `n` stay text, as they do in Python. So do dates, which would turn 30 February into March. */
const asPeopleMeanIt = (tags: Tags): Tags =>
  tags.flatMap((tag): Tags => {
    if (typeof tag === 'string' || tag.collection) return [tag];
    if (tag.tag.endsWith(':timestamp')) return [];
    return [tag.tag.endsWith(':bool') && tag.test ? { ...tag, test: new RegExp(`(?=..)${tag.test.source}`) } : tag];
  });

/** The parser makes an error of every fault, and the stacks of a few hundred thousand would fill the heap. */
function withoutStacks<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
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
