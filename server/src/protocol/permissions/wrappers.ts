import { exact, UNKNOWN, type Word } from './act.js';

/** What a program goes on to run: another command, or a script for a shell. */
export type Inner = { command: Word[]; sets?: string[]; isElsewhere?: boolean } | { script: Word };

interface Options {
  flags?: RegExp;
  /** Those whose value is the next word. */
  valued?: RegExp;
  /** How many operands come before the command. */
  operands?: number;
}

const WRAPPERS = new Map<string, Options>(
  Object.entries({
    builtin: {},
    busybox: {},
    command: { flags: /^-p$/ },
    env: { flags: /^(-i?|--ignore-environment|--unset=.*)$/, valued: /^(-u|--unset)$/ },
    exec: { flags: /^-[cl]+$/ },
    nice: { flags: /^(-n?-?\d+|--adjustment=.*)$/, valued: /^-n$/ },
    nohup: {},
    setsid: { flags: /^(-[cfw]+|--fork|--wait)$/ },
    stdbuf: { flags: /^(-[ioe].+|--(input|output|error)=.*)$/, valued: /^-[ioe]$/ },
    time: { flags: /^-[pvl]$/, valued: /^-f$/ },
    timeout: {
      flags: /^(-v|-[sk].+|--(foreground|preserve-status|verbose|(signal|kill-after)=.*))$/,
      valued: /^(-[sk]|--signal|--kill-after)$/,
      operands: 1,
    },
    xargs: {
      flags: /^(-[0rtx]+|-[nLPdI].+|--(null|no-run-if-empty|verbose|(max-args|max-procs|delimiter)=.*))$/,
      valued: /^-[nLPdI]$/,
    },
  }),
);

const SHELL = /^(ba|da|z|k|a)?sh$/;
const SHELL_OPTIONS = { flags: /^(-[celsuvx]+|--(login|noprofile|norc|posix))$/, valued: /^-[celuvx]*o$/ };

/** The words after a program's options. An option that is not listed may take a value, so nothing is known past it. */
function operandsOf(args: Word[], { flags, valued, operands = 0 }: Options): Word[] {
  let at = 0;
  for (let word = args[at]; word?.text.startsWith('-'); word = args[at]) {
    at += valued?.test(word.text) ? 2 : 1;
    if (word.text === '--') break;
    if (!valued?.test(word.text) && !flags?.test(word.text)) return [UNKNOWN];
  }
  const isClear = args.slice(0, at + operands).every(({ isExact }) => isExact);
  return isClear ? args.slice(at + operands) : [UNKNOWN, ...args.slice(at + operands)];
}

/** Undefined unless all that the program does is to run what it is given. `input` is its here-document. */
export function unwrap(program: string, args: Word[], input: Word): Inner | undefined {
  if (SHELL.test(program)) return scriptOf(args, input);
  if (program === 'eval') {
    return { script: args.every(({ isExact }) => isExact) ? exact(args.map(({ text }) => text).join(' ')) : UNKNOWN };
  }
  const options = WRAPPERS.get(program);
  if (!options || (program === 'command' && /^-[vV]$/.test(args[0]?.text ?? ''))) return undefined;

  const rest = operandsOf(args, options);
  if (program === 'env') {
    const start = rest.findIndex(({ text }) => !text.includes('='));
    const sets = rest.slice(0, start).map(({ text }) => text.split('=', 1).join());
    return start < 0 ? undefined : { command: rest.slice(start), sets };
  }
  if (rest.length === 0) return undefined;
  return { command: program === 'xargs' ? [...filledIn(rest, placeholderOf(args)), UNKNOWN] : rest };
}

/** The commands that a program runs beside work of its own. */
export function alsoRunBy(program: string, args: Word[]): Inner[] {
  if (program === 'trap') return args.length > 1 ? args.slice(0, 1).map((script) => ({ script })) : [];
  if (program !== 'find') return [];
  return args.flatMap(({ text }, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(text)) return [];
    const end = args.findIndex((word, index) => index > at && /^[;+]$/.test(word.text));
    const command = filledIn(args.slice(at + 1, end < 0 ? undefined : end), '{}');
    return [{ command, isElsewhere: text.endsWith('dir') }];
  });
}

function scriptOf(args: Word[], input: Word): Inner | undefined {
  const rest = operandsOf(args, SHELL_OPTIONS);
  const has = (letter: string) =>
    args.slice(0, args.length - rest.length).some(({ text }) => /^-\w+$/.test(text) && text.includes(letter));
  const [first] = rest;
  if (first && (has('c') || first === UNKNOWN)) return { script: first };
  return !first || has('s') ? { script: input } : undefined;
}

function placeholderOf(args: Word[]): string | undefined {
  const at = args.findIndex(({ text }) => text.startsWith('-I'));
  return at < 0 ? undefined : args[at]?.text.slice(2) || args[at + 1]?.text;
}

const filledIn = (words: Word[], placeholder: string | undefined) =>
  words.map((word) =>
    placeholder && word.text.includes(placeholder)
      ? { text: word.text.slice(0, word.text.indexOf(placeholder)), isExact: false }
      : word,
  );
