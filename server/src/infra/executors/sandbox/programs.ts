import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { takeWhile } from 'es-toolkit';
import { isWithin } from '../../../protocol/path-containment.js';
import { look, realPathOf } from './paths.js';

const SCRIPT = /\.([cm]?[jt]s|py|rb|sh)$/;
const MOST_NEIGHBOURS = 100;

/** Works out what must be readable for a program to start, wherever it was put. */
export class Programs {
  private readonly shared: string[];

  /** `shared` folders hold much else, as `/home` does, and are never shown for a program's sake. */
  constructor(shared: readonly string[]) {
    const inHome = ['.local', '.local/share', '.config', '.cache'].map((name) => join(homedir(), name));
    this.shared = [...shared, ...inHome].map(realPathOf);
  }

  onPath(path = ''): string[] {
    return path.split(delimiter).flatMap((folder) => (isAbsolute(folder) ? this.installation(folder) : []));
  }

  /** An executable or a script, with what it may import. */
  around(program: string): string[] {
    const folder = dirname(realPathOf(program));
    const parents = parentsOf(folder);
    const modules = parents.map((parent) => join(parent, 'node_modules'));
    const project = takeWhile(parents, (parent) => !this.isShared(parent)).find((parent) =>
      ['package.json', 'pyproject.toml'].some((name) => look(join(parent, name))),
    );
    const own = this.isShared(folder) ? scriptsIn(folder) : this.installation(folder);
    // A virtual environment's python is a link out of it, and finds its packages beside the link.
    const named = basename(dirname(program)) === 'bin' ? this.installation(dirname(program)) : [];
    const isScript = SCRIPT.test(realPathOf(program)) || !/\/s?bin$/.test(folder);
    return [program, ...own, ...named, ...(isScript ? [...modules, ...(project ? [project] : [])] : [])];
  }

  /** The files and folders that a command line names. */
  namedIn(args: readonly string[]): string[] {
    const scripts = args.flatMap((arg) => arg.split(/[\s'";]+/)).filter((word) => SCRIPT.test(word));
    const words = new Set([...args.map((arg) => arg.replace(/^--[\w-]+=/, '')), ...scripts]);
    const paths = [...words].filter((word) => isAbsolute(word) && look(word) && !/^\/(dev|proc|run)\b/.test(word));
    return paths.flatMap((path) => (SCRIPT.test(path) ? this.around(path) : this.isShared(path) ? [] : [path]));
  }

  /** A folder of programs, and the installation that it is the `bin` of. */
  private installation(folder: string): string[] {
    const parent = dirname(folder);
    const hasLibraries = () => ['lib', 'libexec'].some((name) => look(join(parent, name)));
    const isPart = ['.bin', 'shims'].includes(basename(folder)) || (basename(folder) === 'bin' && hasLibraries());
    return [folder, ...(isPart ? [parent] : [])].filter((path) => !this.isShared(path));
  }

  private isShared(folder: string): boolean {
    const real = realPathOf(folder);
    return this.shared.some((one) => one === real || (dirname(real) === '/' && isWithin({ path: one, folder: real })));
  }
}

const parentsOf = (folder: string): string[] => (folder === '/' ? [folder] : [folder, ...parentsOf(dirname(folder))]);

const scriptsIn = (folder: string) =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && (SCRIPT.test(entry.name) || entry.name === 'package.json'))
    .slice(0, MOST_NEIGHBOURS)
    .map(({ name }) => join(folder, name));
