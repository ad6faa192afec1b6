import { LRUCache } from 'lru-cache';
import type { RepositoryConfig } from '../../fitness/config.js';
import type { Snapshots } from '../../infra/git/snapshots.js';
import { matcher } from '../../protocol/globs.js';
import { digest } from '../../protocol/text.js';

const RUNS_PACKAGE_SCRIPTS = /\b(npm|pnpm|yarn|bun)\b(?![^;&|]*--ignore-scripts)/;
/** Those that only install git hooks or apply patches read no source. */
const OWN_INSTALL_SCRIPT =
  /"(preinstall|install|postinstall|prepare)"\s*:\s*"(?!(npx )?(husky|lefthook|simple-git-hooks|patch-package)[\w .|]*")/;
const COPIES_THE_PROJECT = /\bpip3? install\b(?![^;&|]*\s(-e|--editable)\b)[^;&|]*\s["']?\.(?![\w/.])/;

const names = new LRUCache<string, string>({ max: 200 });

/** What a repository's set-up depends on, which decides when its dependencies can be shared. */
export class Setup {
  readonly dependsOn: (path: string) => boolean;

  constructor(
    private readonly config: RepositoryConfig,
    private readonly snapshots: Snapshots,
  ) {
    const isLockFile = matcher(config.setupInputs);
    const named = new Set(config.setup?.split(/[\s;&|'"=]+/).map((word) => word.replace(/^\.\//, '')));
    this.dependsOn = (path) => config.setup !== null && (named.has(path) || isLockFile(path));
  }

  /** Two commits with the same name here get the same dependencies. */
  async nameAt(commit: string): Promise<string> {
    const { setup, setupInputs, setupOutputs, caches } = this.config;
    const settings = JSON.stringify([setup, setupInputs, setupOutputs, caches]);
    let name = names.get(commit + settings);
    if (name === undefined) {
      const files = setup === null ? [] : [...(await this.snapshots.list(commit))];
      name = digest(settings + JSON.stringify(files.filter(([path]) => this.dependsOn(path))));
      names.set(commit + settings, name);
    }
    return name;
  }

  /** Whether it may put something made from the source among the dependencies, where nothing would show that. */
  async readsSourceAt(commit: string): Promise<boolean> {
    const command = this.config.setup ?? '';
    if (COPIES_THE_PROJECT.test(command)) return true;
    if (!RUNS_PACKAGE_SCRIPTS.test(command)) return false;
    return OWN_INSTALL_SCRIPT.test((await this.snapshots.read(commit, 'package.json')) ?? '');
  }
}
