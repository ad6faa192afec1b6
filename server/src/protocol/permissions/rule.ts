import { posix } from 'node:path';
import { memoize } from 'es-toolkit';
import picomatch from 'picomatch';
import { matcher } from '../globs.js';
import { isWithin } from '../path-containment.js';
import { isTouch, type Act, type Places, type ResolvedTouch, type Word } from './act.js';

const KINDS = ['run', 'read', 'edit', 'env', 'mcp', 'fetch', 'other'];

/** `maybe` means that it turns on something that only a running shell could tell. */
type Match = 'yes' | 'maybe' | 'no';

type Roots = Pick<Places, 'worktree' | 'home'>;

/** One line of a board's policy: a kind of act and, unless it covers them all, a pattern. */
export class Rule {
  private readonly kind: string;
  private readonly pattern: string;
  private readonly matcherOf = memoize((glob: string) => matcher([glob]));

  constructor(readonly text: string) {
    this.kind = text.trim().split(/\s/, 1).join();
    this.pattern = text.trim().slice(this.kind.length).trim();
  }

  /** Why it could never match what its writer meant. */
  get flaw(): string | undefined {
    const { kind, pattern } = this;
    if (!KINDS.includes(kind)) return `must start with one of ${KINDS.join(', ')}, as in "run npm test"`;
    if (pattern === '') return undefined;
    if (kind === 'fetch' || kind === 'other') return `must be only "${kind}", which takes no pattern`;
    if (kind === 'mcp' && !/^[^\s/]+\/\S+$/.test(pattern)) return 'must name SERVER/TOOL, as in "mcp github/*"';
    if (kind === 'env' && !/^[\w*]+$/.test(pattern)) return 'must name one variable, as in "env DATABASE_URL"';
    if (kind === 'run' && /[|&;<>()$`'"]|^\w+=/.test(pattern))
      return 'must be the plain words of one command. Each part of a command line is judged by itself';
    return kind !== 'run' && /(^|\/)\.\.(\/|$)/.test(pattern) ? 'must not hold "..". Give the full path' : undefined;
  }

  /** For allowing: the act is certainly what the rule names. */
  covers(act: Act, places: Places): boolean {
    if (act.kind !== this.kind) return false;
    if (this.pattern === '') return true;
    if (act.kind === 'run') return this.words.every((word, at) => fits(word, act.words[at]));
    if (isTouch(act)) return act.known === 'exactly' && this.names(act.path, places);
    return 'name' in act && fitsStars(this.pattern, act.name);
  }

  /** For asking and denying, which err the other way. */
  catches(act: Act, places: Places): Match {
    if (act.kind === 'mention') return this.kind === 'read' && act.exists ? this.catchesPath(act, places) : 'no';
    if (act.kind !== this.kind) return 'no';
    if (this.covers(act, places)) return 'yes';
    if (act.kind === 'run') return this.catchesCommand(act.bare);
    return isTouch(act) ? this.catchesPath(act, places) : 'no';
  }

  /** Whether it is a rule about reading this file. */
  isAboutReading(path: string, roots: Roots): boolean {
    return this.kind === 'read' && this.names(path, roots);
  }

  /** A last `*` adds nothing, since any arguments may follow. */
  private get words(): string[] {
    return this.pattern.replace(/(?<!\s)\s+\*$/, '').split(/\s+/);
  }

  /** The rule's words in their order, with any others between them. */
  private catchesCommand([program, ...args]: Word[]): Match {
    const [name = '', ...wanted] = this.words;
    if (!program?.isExact) return 'maybe';
    if (!fits(posix.basename(name).toLowerCase(), program)) return 'no';
    const found = args.reduce(
      (count, arg) => count + Number(count < wanted.length && fits(wanted[count] ?? '', arg)),
      0,
    );
    if (found === wanted.length) return 'yes';

    // Once another subcommand is named, an unknown word further on cannot make it this one.
    const subcommand = args.find(({ text }) => !text.startsWith('-'));
    const isAnother = found === 0 && !wanted[0]?.startsWith('-') && subcommand?.isExact;
    return isAnother || args.every(({ isExact }) => isExact) ? 'no' : 'maybe';
  }

  private catchesPath(act: ResolvedTouch, places: Places): Match {
    if (this.pattern === '') return 'no';
    if (this.names(act.path, places) || this.names(posix.resolve(act.written), places)) return 'yes';
    if (act.kind === 'mention') return 'no';
    const { root, glob } = this.anchored(places);
    const holdsIt = isWithin({ path: posix.resolve(root, picomatch.scan(glob).base), folder: act.path });
    if (holdsIt && act.known === 'folder') return 'maybe';
    return holdsIt && act.isByName && act.kind === 'edit' ? 'yes' : 'no';
  }

  private names(path: string, places: Roots): boolean {
    const { root, glob } = this.anchored(places);
    if (!isWithin({ path, folder: root })) return false;
    return /^(\.|\*\*|)$/.test(glob) || this.matcherOf(glob)(posix.relative(root, path));
  }

  private anchored({ worktree, home }: Roots): { root: string; glob: string } {
    const [, start, glob = ''] = /^(~\/|\/)?(.*)$/s.exec(this.pattern) ?? [];
    return { root: start === '/' ? '/' : start ? home : worktree, glob };
  }
}

/** A star stands for any text. The earliest place for a piece between two is always good enough, so none is tried twice. */
function fitsStars(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let from = first.length;
  for (const piece of pieces) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return text.startsWith(first) && text.slice(from).endsWith(last);
}

const LONGEST_WORD = 500;

const fits = (pattern: string, word: Word | undefined) =>
  word?.isExact === true && word.text.length <= LONGEST_WORD && fitsStars(pattern, word.text);
