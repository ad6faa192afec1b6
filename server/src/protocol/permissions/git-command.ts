import { UNKNOWN, type Word } from './act.js';

const VALUED = /^(-[Cc]|--(git-dir|work-tree|namespace|config-env|attr-source|super-prefix))$/;
const HARMLESS = /^(-P|--no-pager|--no-optional-locks|--literal-pathspecs|-c (user\.(name|email)|color\.\w+)=.*)$/;

interface GitCommand {
  /** The subcommand and what follows it. */
  rest: Word[];
  /** Each `-C`, in order. */
  folders: Word[];
  /** False if a global option could make git run another program, or work on another repository. */
  isPlain: boolean;
}

/** Takes git's global options off its arguments. */
export function readGit(args: Word[]): GitCommand {
  const folders: Word[] = [];
  let [at, isPlain, hasAlias] = [0, true, false];
  for (let word = args[at]; word?.text.startsWith('-'); word = args[at]) {
    const option = args.slice(at, (at += VALUED.test(word.text) ? 2 : 1));
    const text = option.map((one) => one.text).join(' ');
    if (word.text === '-C') folders.push(option[1] ?? UNKNOWN);
    else isPlain &&= HARMLESS.test(text) && option.every(({ isExact }) => isExact);
    hasAlias ||= /[ =]alias\./i.test(text);
  }
  return { rest: hasAlias ? [UNKNOWN, ...args.slice(at)] : args.slice(at), folders, isPlain };
}

const CONFIG_READS = /^(get|list|-l|--list|--get.*)$/;
const CONFIG_WRITES = /^(-e|(--)?(set|unset(-all)?|edit|add|replace-all|(rename|remove)-section))$/;

export function writesGitConfig([subcommand, ...args]: string[]): boolean {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (subcommand === 'remote') return /^(add|rename|remove|rm|set-url|set-branches)$/.test(operands[0] ?? '');
  if (subcommand !== 'config') return false;
  // Git reads options only up to the key, so `git config a.b --get` sets it.
  const key = args.findIndex((arg, at) => /^[^-].*\./.test(arg) && !/^(-f|--file)$/.test(args[at - 1] ?? ''));
  const options = key < 0 ? args : args.slice(0, key);
  if (options.some((arg) => CONFIG_WRITES.test(arg))) return true;
  return key >= 0 && key < args.length - 1 && !options.some((arg) => CONFIG_READS.test(arg));
}

export const pushes = ([subcommand = '', ...args]: string[]) =>
  /^(push|send-pack|http-push)$/.test(subcommand) || (/^(subtree|lfs)$/.test(subcommand) && args.includes('push'));
