import type { Touch, Word } from './act.js';
import { touch, type Folder } from './folder.js';

const READERS = /^(cat|head|tail|wc|ls|stat|file|diff|cmp|nl|od|xxd|base64|grep|rg|sed)$/;
const WRITERS = /^(tee|touch|mkdir|truncate|chmod|chown)$/;
const REMOVERS = /^(rm|rmdir|unlink|shred)$/;
const PRINTERS = /^(echo|printf)$/;

/** Their first operand is a pattern, unless an option gives one. */
const MATCHERS = /^(grep|rg|sed)$/;
const GIVES_PATTERN = /^(-[^-]*[ef]|--(reg|exp|file(s?$|=)))/;
const IN_PLACE = /^(-[nErsuz]*i|--in-place)/;
const LONGEST_PATH = 4096;

/** The files that a command's arguments name. Only a few programs are known to read or write theirs. */
export function filesNamedBy(program: string, args: Word[], folder: Folder): Touch[] {
  if (PRINTERS.test(program)) return [];
  const end = args.findIndex(({ text }) => text === '--');
  const isOption = ({ text }: Word, at: number) => text.startsWith('-') && (end < 0 || at <= end);
  const options = args.filter(isOption);
  const has = (option: RegExp) => options.some(({ text }) => option.test(text));
  const operands = args.filter(
    (word, at) => !isOption(word, at) && !(program === 'sed' && isSedValue(word, args[at - 1])),
  );
  if (MATCHERS.test(program) && !has(GIVES_PATTERN) && operands[0]?.isExact) operands.shift();

  const each = (kind: Touch['kind'], words: Word[], isByName = false) =>
    words.filter((word) => !isStream(word)).map((word) => touch(kind, folder, word, isByName));
  const mentions = (words: Word[]) => each('mention', words.flatMap(pathsIn));
  const [sources, target] = [operands.slice(0, -1), operands.slice(-1)];

  const named = () => {
    if (WRITERS.test(program) || (program === 'sed' && has(IN_PLACE))) return each('edit', operands);
    if (READERS.test(program)) return each('read', operands);
    if (REMOVERS.test(program)) return each('edit', operands, true);
    if (program === 'dd') return [...mentions(operands), ...each('edit', operands.flatMap(outputOf))];
    if (!/^(cp|mv|ln)$/.test(program)) return mentions(operands);
    if (has(/^(-[^-]*t|--t)/)) return each('edit', [...operands, ...options.flatMap(pathsIn)]);
    const from = program === 'ln' ? mentions(sources) : each(program === 'mv' ? 'edit' : 'read', sources, true);
    return [...from, ...each('edit', target)];
  };
  return [...named(), ...mentions(options)];
}

/** A script, which may start with a slash as a path does, or the empty suffix that BSD's `-i` needs. */
const isSedValue = ({ text, isExact }: Word, before?: Word) =>
  /^(-[nErsuz]*e|--expression)$/.test(before?.text ?? '') || (before?.text === '-i' && isExact && text === '');

export const isStream = ({ text, isExact }: Word) =>
  isExact && /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/.test(text);

/** The word itself, or its value in `--key=PATH`, `if=PATH` and `@PATH`. */
function pathsIn({ text, isExact }: Word): Word[] {
  if (text.length > LONGEST_PATH || text.includes('\n')) return [];
  const path = text.replace(/^([\w-]+=@?|@|-\w(?=\/))/, '');
  const saysSomething = isExact ? path !== '' : path.includes('/');
  return saysSomething && !path.startsWith('-') ? [{ text: path, isExact }] : [];
}

const outputOf = (word: Word) => (word.text.startsWith('of=') ? [{ ...word, text: word.text.slice(3) }] : []);
