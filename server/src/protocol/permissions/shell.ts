import { forEachChild, parse, type AndOr, type Command, type Redirect, type SyntaxNode } from 'unbash';
import { withinTime } from '../time-limit.js';
import { exact, isTouch, UNKNOWN, type Act, type Touch, type Word } from './act.js';
import { filesNamedBy, isStream } from './file-arguments.js';
import { changeTo, doubted, locate, touch, type Folder } from './folder.js';
import { readGit } from './git-command.js';
import { wordOf } from './words.js';
import { alsoRunBy, unwrap, type Inner } from './wrappers.js';

const MOST = { characters: 1_000_000, acts: 5000, depth: 16, ms: 2000 };
const TOO_MANY = `it has more than ${MOST.acts} parts`;
const TOO_DEEP = 'it nests too deeply';
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/;

/** Everything that a command line would do, as far as its text shows. */
export function readShell(line: string, start: Folder, home: string): Act<Touch>[] {
  const unreadable = (why: string) => [{ kind: 'unreadable', why } as const];
  if (line.length > MOST.characters) return unreadable(`it is longer than ${MOST.characters} characters`);
  if (line.includes('\0')) return unreadable('it holds a NUL');
  const reader = new ShellReader(home);
  if (!withinTime(MOST.ms, () => reader.walk(parse(line), start))) return unreadable('it is too intricate');
  return reader.acts.length > MOST.acts ? unreadable(TOO_MANY) : reader.acts;
}

/** Each method takes the shell's folder, and answers where the shell is if that part succeeds. */
class ShellReader {
  readonly acts: Act<Touch>[] = [];
  private depth = 0;

  constructor(private readonly home: string) {}

  walk(node: SyntaxNode, folder: Folder): Folder {
    if (this.acts.length > MOST.acts) return folder;
    if (evaluatesText(node)) this.runs([exact(node.type === 'TestCommand' ? '[[' : '((')]);
    switch (node.type) {
      case 'Command':
        return this.command(node, folder);
      case 'AndOr':
        return this.chain(node, folder);
      case 'Redirected':
        for (const redirect of node.redirects) this.walk(redirect, folder);
        return this.walk(node.command, folder);
      case 'For':
      case 'Select':
        this.acts.push({ kind: 'env', name: node.name.value });
        return this.repeated(node, folder);
      case 'While':
      case 'ArithmeticFor':
        return this.repeated(node, folder);
      case 'Function':
        return this.repeated(node, doubted(folder));
      case 'Subshell':
      case 'CommandExpansion':
      case 'ProcessSubstitution':
        if ('script' in node && !node.script) this.acts.push({ kind: 'unreadable', why: TOO_DEEP });
        this.children(node, folder);
        return folder;
      case 'Script':
        for (const { message } of node.errors ?? []) this.acts.push({ kind: 'unreadable', why: message });
        break;
      case 'Assignment':
      case 'FileDescriptorVariable':
        this.acts.push({ kind: 'env', name: node.name });
        break;
      case 'Redirect':
        this.redirect(node, folder);
        break;
      default:
    }
    return this.children(node, folder);
  }

  /** The next child runs whether or not a `cd` in this one worked. */
  private children(node: SyntaxNode, start: Folder): Folder {
    let folder = start;
    forEachChild(node, (child) => {
      const after = this.walk(child, folder);
      if (after !== folder) folder = doubted(after);
    });
    return folder;
  }

  private chain({ commands, operators }: AndOr, start: Folder): Folder {
    const isSure = operators.every((operator) => operator === '&&');
    return commands.reduce((folder, command) => {
      const after = this.walk(command, folder);
      return isSure || after === folder ? after : doubted(after);
    }, start);
  }

  /** A `cd` in a loop also moves what comes before it, the next time round. */
  private repeated(node: SyntaxNode, folder: Folder): Folder {
    const first = this.acts.length;
    const after = this.children(node, folder);
    for (const act of after === folder ? [] : this.acts.slice(first)) {
      if (isTouch(act) && act.isRelative && act.known === 'exactly') act.known = 'guess';
    }
    return after;
  }

  private redirect({ operator, target }: Redirect, folder: Folder): void {
    const word = target ? wordOf(target, this.home) : UNKNOWN;
    const isDescriptor = operator.endsWith('&') && word.isExact && /^(\d+-?|-)$/.test(word.text);
    if (!isDescriptor && !isStream(word)) this.acts.push(touch(operator.includes('>') ? 'edit' : 'read', folder, word));
  }

  private command(node: Command, folder: Folder): Folder {
    this.children(node, folder);
    if (!node.name) return folder;
    const args = node.args.map((arg) => (arg.type === 'Word' ? wordOf(arg, this.home) : exact(`${arg.name}=`)));
    return this.simple([wordOf(node.name, this.home), ...args], folder, this.inputOf(node));
  }

  private inputOf({ redirects }: Command): Word {
    const [only, ...more] = redirects.filter(({ operator }) => operator.startsWith('<'));
    if (!only || only.descriptor || more.length > 0) return UNKNOWN;
    if (only.type === 'HereString' && only.target) return wordOf(only.target, this.home);
    const isLiteral = only.type === 'HereDoc' && (only.delimiter?.quoted === true || !/[$`\\]/.test(only.body.text));
    return isLiteral ? exact(only.body.text) : UNKNOWN;
  }

  private simple([first = UNKNOWN, ...args]: Word[], folder: Folder, input: Word): Folder {
    if (args.length > MOST.acts) this.acts.push({ kind: 'unreadable', why: TOO_MANY });
    if (Math.max(args.length, this.acts.length) > MOST.acts) return folder;
    const name = { ...first, text: first.text.replace(SYSTEM_FOLDER, '') };
    const program = name.isExact ? name.text.slice(name.text.lastIndexOf('/') + 1).toLowerCase() : '';
    const [words, bare] = [
      [name, ...args],
      [name.isExact ? exact(program) : UNKNOWN, ...args],
    ];
    if (name.text.includes('/')) this.acts.push(touch('mention', folder, name));

    if (/^(cd|pushd|popd)$/.test(name.text)) {
      this.runs(words, bare, true);
      return this.enter(program === 'cd' && args.length === 0 ? [exact(this.home)] : args, folder);
    }
    if (program === 'git') {
      const { rest, folders, isPlain } = readGit(args);
      const inside = folders.reduce((from, word) => {
        this.acts.push(touch('read', from, word));
        return locate(from, word);
      }, folder);
      const run = isPlain ? { words: [name, ...rest], folder: inside } : { words };
      this.acts.push({ kind: 'run', bare: [exact(program), ...rest], isWrapper: false, ...run });
      const globals = isPlain ? [] : args.slice(0, args.length - rest.length);
      const paths = rest.slice(1).filter((_, at) => !/^(-\w*m|--message)$/.test(rest[at]?.text ?? ''));
      this.acts.push(...filesNamedBy(program, [...globals, ...paths], inside));
      return folder;
    }

    const inner = unwrap(program, args, input);
    this.runs(words, bare, inner !== undefined && name.text === program);
    if (!inner) this.acts.push(...filesNamedBy(program, args, folder));
    const ends = (inner ? [inner] : alsoRunBy(program, args)).map((one) => this.inner(one, folder, input));
    const end = /^(eval|command|builtin|time|trap)$/.test(program) ? (ends[0] ?? folder) : folder;
    return end === folder ? folder : doubted(end);
  }

  private enter([word = UNKNOWN, ...more]: Word[], folder: Folder): Folder {
    const target = more.length > 0 || /^[-+]/.test(word.text) ? UNKNOWN : word;
    const inside = changeTo(folder, target);
    this.acts.push({ ...touch('read', folder, target), written: inside.path });
    return inside;
  }

  private inner(inner: Inner, folder: Folder, input: Word): Folder {
    let end = folder;
    if (++this.depth > MOST.depth) this.acts.push({ kind: 'unreadable', why: TOO_DEEP });
    else if ('command' in inner) {
      for (const name of inner.sets ?? []) this.acts.push({ kind: 'env', name });
      end = this.simple(inner.command, inner.isElsewhere ? locate(folder, UNKNOWN) : folder, input);
    } else if (inner.script.isExact) end = this.walk(parse(inner.script.text), folder);
    else this.runs([UNKNOWN]);
    this.depth--;
    return end;
  }

  private runs(words: Word[], bare = words, isWrapper = false): void {
    this.acts.push({ kind: 'run', words, bare, isWrapper });
  }
}

/** Bash runs any `$(…)` that it finds in a variable's value when it does arithmetic with it, or expands it again. */
function evaluatesText(node: SyntaxNode): boolean {
  if (node.type === 'Assignment') return node.index !== undefined || node.value.type === 'ArrayValue';
  if (node.type !== 'ParameterExpansion') return /^(Arithmetic(Command|Expansion|For)|TestCommand)$/.test(node.type);
  const { prefix, index, operation } = node;
  return (
    prefix === '!' ||
    index !== undefined ||
    /^(:?=|:|@)$/.test(operation?.operator ?? '') ||
    operation?.type === 'Unknown'
  );
}
