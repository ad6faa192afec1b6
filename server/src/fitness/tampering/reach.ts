import { posix } from 'node:path';
import { attempt, isPlainObject, memoize } from 'es-toolkit';
import { matcher } from '../../protocol/globs.js';
import { isUnread, type Change } from './change.js';
import { invocationsIn, type Invocation } from './invocations.js';
import { expand, MAKEFILE_NAMES, readMakefile, withPrerequisites } from './makefile.js';
import { installedFolder } from './settings.js';
import { SHELL, syntaxOf } from './tokens.js';

/** A script that calls itself after a `cd` starts in a new folder each time, so only a count ends that. */
const MOST_NESTED_CALLS = 2;

/** What the checks run, found by following their commands through the base's scripts. */
export class Reach {
  /** Scripts that are run and too large to follow, so that any changed file may be run by them. */
  readonly unread = new Set<string>();
  private readonly files = new Set<string>();
  private readonly called = new Map<string, Set<string>>();
  private readonly followed = new Set<string>();

  private constructor(private readonly change: Change) {}

  static async of(commands: string[], change: Change): Promise<Reach> {
    const reach = new Reach(change);
    await Promise.all(commands.map((command) => reach.follow(command, '.')));
    return reach;
  }

  executes(path: string): boolean {
    const lower = path.toLowerCase();
    // `go run` takes a folder.
    return this.files.has(lower) || (lower.endsWith('.go') && this.files.has(posix.dirname(lower)));
  }

  /** The scripts of a package.json, or the targets of a Makefile, that are run. Make's default target is ''. */
  calledIn(path: string): Set<string> {
    const key = path.toLowerCase();
    const names = this.called.get(key) ?? new Set();
    this.called.set(key, names);
    return names;
  }

  /** `callers` are the shell scripts that led here. The text is from the first of them. */
  private async follow(text: string, start: string, callers: string[] = []): Promise<void> {
    const home = callers[0] ? posix.dirname(callers[0]) : start;
    let folder = start;
    const work: Promise<void>[] = [];
    for (const invocation of invocationsIn(text)) {
      if (invocation.kind === 'cd') {
        folder = resolve(invocation.folder, folder, home);
      } else {
        // A `cd` may have been in a subshell, so both folders are tried.
        for (const from of new Set([folder, start])) work.push(this.start(invocation, from, home, callers));
      }
    }
    await Promise.all(work);
  }

  private async start(
    invocation: Exclude<Invocation, { kind: 'cd' }>,
    from: string,
    home: string,
    callers: string[],
  ): Promise<void> {
    if (invocation.kind === 'file') {
      // A variable at the start of the path may stand for the script's folder, or for the working one.
      const paths = [resolve(invocation.path, from, home), resolve(invocation.path, from, from)];
      await Promise.all(paths.map((path) => this.runFile(path, from, callers, invocation.byShell)));
      return;
    }
    const folder = resolve(invocation.folder, from, home);
    if (invocation.kind === 'make') {
      const { file, targets } = invocation;
      if (file) this.files.add(posix.join(folder, file).toLowerCase());
      await Promise.all((file ? [file] : MAKEFILE_NAMES).map((name) => this.runMake(folder, name, targets)));
    } else {
      const folders = invocation.inWorkspaces ? [folder, ...this.changedFolders()] : [folder];
      await Promise.all(folders.map((one) => this.runScripts(one, invocation.names)));
    }
  }

  private async runFile(path: string, folder: string, callers: string[], byShell = false): Promise<void> {
    this.files.add(path.toLowerCase());
    const mayBeShell = byShell || /(^|\/)[^./]+$|\.(ba|z)?sh$/i.test(path);
    const isTooDeep = callers.filter((caller) => caller === path).length >= MOST_NESTED_CALLS;
    if (!mayBeShell || isTooDeep || !isInside(path) || !this.isFirstTime(path, folder)) return;
    const text = await this.change.before(path);
    if (text && (byShell || syntaxOf(path, text) === SHELL)) {
      await this.follow(await this.script(path), folder, [path, ...callers]);
    }
  }

  private async script(path: string): Promise<string> {
    const text = (await this.change.before(path)) ?? '';
    if (isUnread(text)) this.unread.add(path);
    return text;
  }

  private async runScripts(folder: string, patterns: string[]): Promise<void> {
    const path = posix.join(folder, 'package.json');
    if (!isInside(path) || !this.isFirstTime(path, ...patterns)) return;
    const scripts = await this.scriptsIn(path);
    const names = patterns.flatMap((name) => (name.includes('*') ? [...scripts.keys()].filter(matcher([name])) : name));
    const withHooks = names.flatMap((name) => [`pre${name}`, name, `post${name}`]);
    await Promise.all(this.newlyCalled(path, withHooks).map((name) => this.follow(scripts.get(name) ?? '', folder)));
  }

  private async runMake(folder: string, name: string, targets: string[]): Promise<void> {
    const path = posix.join(folder, name);
    if (!isInside(path) || !this.isFirstTime(path, ...targets)) return;
    const makefile = await this.makefileAt(path);
    const first = [...makefile.rules.keys()].find((target) => !target.startsWith('.')) ?? '';
    const goals = targets.length > 0 ? targets : ['', expand('$(.DEFAULT_GOAL)', makefile), first];
    const reached = this.newlyCalled(path, [...withPrerequisites(goals, makefile)]);
    const recipes = reached.flatMap((target) => makefile.rules.get(target)?.recipe ?? []);
    await Promise.all(recipes.map((line) => this.follow(expand(line, makefile).replace(/^[@+-]+/, ''), folder)));
  }

  private newlyCalled(path: string, names: string[]): string[] {
    for (const name of names) this.calledIn(path).add(name);
    return names.filter((name) => this.isFirstTime(path, '', name));
  }

  private isFirstTime(...step: string[]): boolean {
    const key = step.join('\0');
    return !this.followed.has(key) && Boolean(this.followed.add(key));
  }

  private readonly makefileAt = memoize(async (path: string) => readMakefile(await this.script(path)));

  private readonly scriptsIn = memoize(async (path: string) => {
    const text = await this.script(path);
    const [, manifest] = attempt((): unknown => JSON.parse(text));
    const scripts: unknown = isPlainObject(manifest) && manifest.scripts;
    return new Map(Object.entries(isPlainObject(scripts) ? scripts : {}).map(([name, text]) => [name, String(text)]));
  });

  /** Only a workspace that holds a changed file can matter, so workspace globs need not be read. */
  private readonly changedFolders = memoize(() => {
    const folders = new Set(
      this.change.files.flatMap(({ path }) => (installedFolder(path) ? [] : posix.dirname(path))),
    );
    for (const folder of folders) folders.add(posix.dirname(folder));
    return folders;
  });
}

const isInside = (path: string) => !/^(\/|\.\.(\/|$))|[$*\n]/.test(path);

/** A path that starts with a variable is taken to start at `home`, as `$(dirname "$0")/lib.sh` does. */
function resolve(path: string, folder: string, home: string): string {
  const [variable] = /^\$[^/]*/.exec(path) ?? [];
  if (path.startsWith('/')) return path;
  return posix.join(variable ? home : folder, path.slice(variable?.length), '.');
}
