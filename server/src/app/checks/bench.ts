import { difference, isEqual } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { runCommand, type CommandResult } from '../../fitness/commands/command.js';
import type { Place } from '../../fitness/commands/shell.js';
import { CHECK_ENVIRONMENT, isBuilt, type RepositoryConfig } from '../../fitness/config.js';
import { checkSeal, type Slot } from '../../infra/checkouts/checkout-pool.js';
import type { Scene } from '../../infra/checkouts/checkout.js';
import { seal } from '../../infra/checkouts/seal.js';
import type { HostExecutor } from '../../infra/executors/host.executor.js';
import type { Repository } from '../../infra/git/repositories.js';
import type { ChangedFile } from '../../protocol/facts.js';
import { matcher } from '../../protocol/globs.js';
import { digest } from '../../protocol/text.js';

const dependencyNames = new LRUCache<string, string>({ max: 200 });

/** What is on the bench: a card's commit, and the base that it is compared with. */
export interface Piece {
  owner: string;
  commit: string;
  mergeBase: string;
  files: ChangedFile[];
}

interface Held {
  slot: Slot;
  /** Whether the card's own code was the last to run there. */
  ranChange: boolean;
  /** What a set-up that builds has left, for the next command on the same files. */
  built?: { scene: Scene; paths: string[] };
}

export class SetupFailed extends Error {
  constructor(
    readonly result: CommandResult,
    /** Whether it failed on the base's own files, so that the change is not to blame. */
    readonly onBase: boolean,
  ) {
    super('The set-up command failed');
  }
}

/** Where one card's commands run: clean checkouts from the pool, with their dependencies and copied files in place. */
export class Bench {
  private readonly held = new Map<string, Held>();
  private readonly decidesSetup: (path: string) => boolean;

  constructor(
    private readonly repository: Repository,
    private readonly executor: HostExecutor,
    private readonly config: RepositoryConfig,
    private readonly piece: Piece,
    readonly signal: AbortSignal,
  ) {
    const isLockFile = matcher(config.setupInputs);
    const named = new Set(config.setup?.split(/[\s;&|'"=]+/).map((word) => word.replace(/^\.\//, '')));
    this.decidesSetup = (path) => config.setup !== null && (named.has(path) || isLockFile(path));
  }

  /** A place is good until the next one is asked for. */
  commit(): Promise<Place> {
    const { commit, mergeBase, files } = this.piece;
    const hasOwnDependencies = files.some(({ path }) => this.decidesSetup(path));
    return this.place({ commit, base: mergeBase }, hasOwnDependencies ? commit : mergeBase);
  }

  /** With `paths`, those of the card's files are laid over it. */
  base(paths: string[] = []): Promise<Place> {
    const { commit, mergeBase } = this.piece;
    const overlay = paths.length > 0 ? { from: commit, paths } : undefined;
    return this.place({ commit: mergeBase, base: mergeBase, overlay }, mergeBase);
  }

  release(): void {
    for (const { slot } of this.held.values()) this.repository.pool.giveBack(slot, this.config.concurrency);
    this.held.clear();
  }

  /** Names what the set-up installs at a commit. */
  async dependenciesAt(commit: string): Promise<string> {
    const { setup, setupInputs, setupOutputs, caches } = this.config;
    const settings = JSON.stringify([setup, setupInputs, setupOutputs, caches]);
    let name = dependencyNames.get(commit + settings);
    if (name === undefined) {
      const files = setup === null ? [] : [...(await this.repository.mirror.snapshots.list(commit))];
      name = digest(settings + JSON.stringify(files.filter(([path]) => this.decidesSetup(path))));
      dependencyNames.set(commit + settings, name);
    }
    return name;
  }

  /** Dependencies are installed from the base's files where they can be, so that only trusted ones are shared. */
  private async place(scene: Scene, installFrom: string): Promise<Place> {
    const { pool } = this.repository;
    const { owner, mergeBase } = this.piece;
    const held: Held = this.held.get(installFrom) ?? {
      slot: await pool.take((await this.dependenciesAt(installFrom)) + (installFrom === mergeBase ? '' : owner)),
      ranChange: false,
    };
    this.held.set(installFrom, held);

    // Other cards rely on what the bare base is found to do.
    const isBareBase = scene.commit === mergeBase && !scene.overlay;
    if (isBareBase && held.ranChange) await checkSeal(held.slot);
    held.ranChange = !isBareBase;

    try {
      return await this.prepare(held, scene, installFrom);
    } catch (error) {
      if (error instanceof SetupFailed || this.signal.aborted) throw error;
      // An earlier command may have left the folder in a state that git cannot clean.
      this.held.delete(installFrom);
      await pool.discard(held.slot);
      Object.assign(held, { slot: await pool.create(held.slot.key), built: undefined });
      this.held.set(installFrom, held);
      return await this.prepare(held, scene, installFrom);
    }
  }

  private async prepare(held: Held, scene: Scene, installFrom: string): Promise<Place> {
    const { slot, built } = held;
    const place = this.executor.place(slot.checkout.root, CHECK_ENVIRONMENT);
    slot.installed ??= await this.install(slot, place, installFrom);
    const isBuiltAlready = isEqual(built?.scene, scene);
    await this.fill(slot, scene, built && isBuiltAlready ? built.paths : slot.installed.paths);
    if (!slot.installed.builds || isBuiltAlready) return place;

    // What a set-up builds from the source is stale at any other commit.
    held.built = undefined;
    await this.setUp(place, scene.commit);
    const { written, edited } = await slot.checkout.changes();
    if (!edited.some(isBuilt(this.config))) held.built = { scene, paths: written };
    return place;
  }

  private async install(slot: Slot, place: Place, commit: string): Promise<NonNullable<Slot['installed']>> {
    const { checkout } = slot;
    if (this.config.setup === null) return { paths: [], builds: false, seal: await seal(checkout, [], this.executor) };

    await this.fill(slot, { commit, base: this.piece.mergeBase }, []);
    await this.setUp(place, commit);
    const { written, edited } = await checkout.changes();
    const paths = difference(written.filter(matcher(this.config.setupOutputs)), this.config.caches);
    const builds = [...written, ...edited].some(isBuilt(this.config));
    return { paths, builds, seal: await seal(checkout, paths, this.executor) };
  }

  private async fill({ checkout }: Slot, scene: Scene, dependencies: string[]): Promise<void> {
    await checkout.reset(scene, [...dependencies, ...this.config.caches]);
    await this.repository.local.copy(this.config.copy, checkout.root);
  }

  private async setUp(place: Place, commit: string): Promise<void> {
    const { setup, setupTimeoutSeconds: timeoutSeconds } = this.config;
    const result = await runCommand(setup ?? '', place, { timeoutSeconds, junit: false, signal: this.signal });
    if (result.outcome !== 'ok') throw new SetupFailed(result, commit === this.piece.mergeBase);
  }
}
