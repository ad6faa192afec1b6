import { homedir } from 'node:os';
import { relative, resolve } from 'node:path';
import { Rule } from '../../../protocol/permissions/rule.js';
import { isInside, realOf } from './paths.js';

/** Says which files may be read with nobody asked: those in the working folder that no rule of the client's guards. */
export class Guard {
  private constructor(
    private readonly cwd: string,
    private readonly rules: Rule[],
    private readonly roots: { worktree: string; home: string },
  ) {}

  static async over(cwd: string, rules: string[]): Promise<Guard> {
    const roots = { worktree: await realOf(cwd), home: await realOf(homedir()) };
    return new Guard(
      cwd,
      rules.map((text) => new Rule(text)),
      roots,
    );
  }

  /** By its name alone, from the working folder. That is enough for a search, which follows no link. */
  covers(name: string): boolean {
    return this.rules.some((rule) => rule.isAboutReading(resolve(this.roots.worktree, name), this.roots));
  }

  async isOpen(path: string): Promise<boolean> {
    const names = [relative(this.cwd, path), await realOf(path)];
    return (await isInside(this.cwd, path)) && !names.some((name) => this.covers(name));
  }
}
