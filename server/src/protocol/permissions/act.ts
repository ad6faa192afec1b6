/** A word of a command. Unless it is exact, `text` is only what is known of its start. */
export interface Word {
  text: string;
  isExact: boolean;
}

export const exact = (text: string): Word => ({ text, isExact: true });
export const UNKNOWN: Word = { text: '', isExact: false };

export interface Run {
  kind: 'run';
  /** What a rule must match to allow it. */
  words: Word[];
  /** Without the program's folder and git's global options: what a rule need only match to forbid it. */
  bare: Word[];
  /** It does nothing but lead to other acts, as `cd`, `timeout` and `sh -c` do. */
  isWrapper: boolean;
  /** For git, where it looks for its repository, unless an option names one. */
  folder?: Pick<Touch, 'known'> & { path: string };
}

export interface Touch {
  /** A mention is an argument that may or may not be a path. */
  kind: 'read' | 'edit' | 'mention';
  /** Absolute, with its links and `..` still in it. */
  written: string;
  /** `guess`: it rests on a `cd` that may not have happened. `folder`: only a folder above it is known. */
  known: 'exactly' | 'guess' | 'folder';
  /** From a shell's folder, which an earlier command may have changed. */
  isRelative: boolean;
  /** It acts on the name, as `rm` does: on a link and not its target, and on all that a folder holds. */
  isByName: boolean;
}

export interface ResolvedTouch extends Touch {
  /** Where it leads once links are followed. */
  path: string;
  exists: boolean;
}

/** One thing that a tool call would do. A call is allowed only if all of its acts are. */
export type Act<File extends Touch = ResolvedTouch> =
  | Run
  | File
  | { kind: 'env'; name: string }
  | { kind: 'mcp'; name: string }
  | { kind: 'fetch' | 'other' | 'own' }
  | { kind: 'unreadable'; why: string };

export const isTouch = <File extends Touch>(act: Act<File>): act is File => 'written' in act;

/** The places that paths are judged against, with their links resolved. */
export interface Places {
  isSandboxed: boolean;
  worktree: string;
  /** The repository that the worktree belongs to. */
  git: string;
  data: string;
  home: string;
  credentials: string[];
  /** What else the sandbox lets an agent write to. */
  scratch: string[];
}

export const spell = (words: Word[]) => words.map(({ text, isExact }) => (isExact ? text : `${text}…`)).join(' ');
