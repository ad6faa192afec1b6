import { posix } from 'node:path';

/** Something that a shell command starts. Paths are as it spells them. */
export type Invocation =
  | { kind: 'file'; path: string; byShell?: boolean }
  | { kind: 'scripts'; names: string[]; folder: string; inWorkspaces: boolean }
  | { kind: 'make'; targets: string[]; folder: string; file: string | undefined }
  | { kind: 'cd'; folder: string };

const SUBSTITUTION = /\$\(([^()]*)\)|`([^`]*)`/g;
const SHELL_TOKEN = /#.*|(\d?[<>]+&? *[^\s;&|()]*)|([\n;&|()])|(?:"[^"]*"?|'[^']*'?|\\.|[^\s;&|()<>"'\\])+/g;

/** Words that stand before the real command. */
const PREFIX =
  /^(\w+=.*|-.*|[\d.]+[smh]?|[!{]|if|then|elif|else|do|while|until|exec|command|time|timeout|env|nice|sudo|xargs|xvfb-run|npx|bunx|cross-env|dotenv|c8|nyc)$/s;
const PREFIX_PAIR = /^((uv|poetry|pipenv|pdm|hatch) run|(npm|pnpm|yarn|bundle) exec)$/;

const SHELL = /^((ba|da|z|k)?sh|source|\.)$/;
const INTERPRETER = /^(node|tsx|ts-node|zx|python[\d.]*|coverage|ruby|perl|php)$/;
/** With one of these an interpreter only reads the files that follow, or picks tests among them. */
const NOT_RUNNING = /^(--check|-c|--test|-e|--eval|-p|--print)$/;
/** Options of any program whose value is a file that it obeys. */
const OBEYED = /^--(config(-file)?|rcfile|project|require|import|(experimental-)?loader|env-file|test-reporter)$/;
const OBEYED_SHORT = /^((node|mocha) -r|tsc -p|awk -f|(jest|vitest|eslint|pytest|playwright|golangci-lint) -c)$/;

const FOLDER_OPTION = /^(--prefix|--cwd|--dir|--directory|-C)$/;
const WORKSPACE_OPTION = /^(-w|-ws|--workspaces?|-r|--recursive|-F|--filter|workspaces?)$/;
const INSTALL = ['install', 'prepare'];

/** What a shell text starts, in order. It reads words, and evaluates nothing. */
export function invocationsIn(text: string): Invocation[] {
  const substituted: string[] = [];
  const flat = text.replaceAll('\\\n', ' ').replace(SUBSTITUTION, (_, inner?: string, quoted?: string) => {
    substituted.push(inner ?? quoted ?? '');
    return '$_';
  });

  const commands: string[][] = [[]];
  for (const [word, redirection, separator] of [flat, ...substituted].join('\n').matchAll(SHELL_TOKEN)) {
    if (separator) commands.push([]);
    else if (!redirection && !word.startsWith('#')) commands.at(-1)?.push(...unquoted(word));
  }
  return commands.flatMap(invocationsOf);
}

function unquoted(word: string): string[] {
  const plain = word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, '$1$2$3');
  return /^(--[\w-]+)=(.*)/s.exec(plain)?.slice(1) ?? [plain];
}

function invocationsOf(words: string[]): Invocation[] {
  const isPair = (index: number) => PREFIX_PAIR.test(`${words[index]} ${words[index + 1]}`);
  const isPrefix = (word: string, index: number) =>
    PREFIX.test(word) || isPair(index) || isPair(index - 1) || OBEYED.test(words[index - 1] ?? '');
  const start = words.findIndex((word, index) => !isPrefix(word, index));
  const [program, ...args] = start < 0 ? [] : words.slice(start);
  if (program === undefined) return [];

  const name = posix.basename(program);
  const obeys = (option: string) => OBEYED.test(option) || OBEYED_SHORT.test(`${name} ${option}`);
  const isObeyed = (index: number) => obeys(words[index - 1] ?? '');
  return [
    ...(program.includes('/') ? [file(program)] : []),
    ...words.filter((_, index) => isObeyed(index)).map(file),
    ...startedBy(
      name,
      args.filter((_, index) => !isObeyed(start + 1 + index)),
    ),
  ];
}

const file = (path: string): Invocation => ({ kind: 'file', path });
const valueOf = (option: RegExp, args: string[]) => args.find((_, index) => option.test(args[index - 1] ?? ''));

function startedBy(program: string, args: string[]): Invocation[] {
  const operands = args.filter((arg, index) => !arg.startsWith('-') && !FOLDER_OPTION.test(args[index - 1] ?? ''));
  const folder = valueOf(FOLDER_OPTION, args) ?? '.';
  const scripts = (names: string[], inWorkspaces = false): Invocation => ({
    kind: 'scripts',
    names,
    folder,
    inWorkspaces,
  });

  if (program === 'cd' || program === 'pushd') return [{ kind: 'cd', folder: operands[0] ?? '.' }];
  if (SHELL.test(program)) return startedByShell(args);
  if (program === 'node' && args.includes('--run')) return [scripts(operands)];
  if (program === 'deno') return operands[0] === 'run' ? startedByInterpreter(args) : [];
  if (INTERPRETER.test(program)) return startedByInterpreter(args);
  if (program === 'go' && operands[0] === 'run') return operands.slice(1, 2).map(file);
  if (/^g?make$/.test(program)) {
    const file = valueOf(/^(-f|--file)$/, args);
    return [{ kind: 'make', folder, file, targets: operands.filter((arg) => arg !== file && !/=|^\d+$/.test(arg)) }];
  }
  if (/^(npm-run-all2?|run-[sp])$/.test(program)) return [scripts(operands)];
  if (/^(turbo|lerna|nx)$/.test(program)) return [scripts(operands, true)];
  if (program === 'concurrently') return operands.flatMap((one) => invocationsIn(one.replace(/^(\w+):/, '$1 run ')));
  if (!/^(npm|pnpm|yarn|bun)$/.test(program)) return [];

  // Which operand names the script depends on options that differ by tool, and a wrong guess names no script.
  const installs = operands.length === 0 || /^(ci|i|install)$/.test(operands[0] ?? '');
  const names = installs ? INSTALL : operands.map((name) => (name === 't' ? 'test' : name));
  return [
    scripts(names, installs || args.some((arg) => WORKSPACE_OPTION.test(arg))),
    ...(program === 'bun' ? startedByInterpreter(args) : []),
    ...(program === 'yarn' || program === 'pnpm'
      ? invocationsOf(args.filter((arg) => !/^(yarn|pnpm)$/.test(arg)))
      : []),
  ];
}

function startedByShell(args: string[]): Invocation[] {
  const index = args.findIndex((arg, at) => !/^[-+]/.test(arg) && !/^[-+]\w*o$/.test(args[at - 1] ?? ''));
  const [options, path] = [args.slice(0, index), args[index]];
  if (path === undefined || options.includes('-n')) return [];
  return options.some((option) => /^-\w*c$/.test(option))
    ? invocationsIn(path)
    : [{ kind: 'file', path, byShell: true }];
}

function startedByInterpreter(args: string[]): Invocation[] {
  const index = args.findIndex(
    (arg, at) => !arg.startsWith('-') && arg !== 'run' && !/^-[WX]$/.test(args[at - 1] ?? ''),
  );
  const path = args[index];
  if (path === undefined || args.slice(0, index + 1).some((arg) => NOT_RUNNING.test(arg))) return [];
  if (args[index - 1] !== '-m') return [path, `${path}.js`, `${path}/index.js`].map(file);

  // Python prefers a module in the working folder, so a new pytest.py would stand in for pytest.
  const module = path.replaceAll('.', '/');
  return [`${module}.py`, `${module}/__main__.py`].map(file);
}
