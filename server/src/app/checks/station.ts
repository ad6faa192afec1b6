import { difference, isEqual } from 'es-toolkit';
import type { CommandResult } from '../../fitness/commands/command.js';
import { runSetup } from '../../fitness/commands/setup.js';
import type { Place } from '../../fitness/commands/shell.js';
import { isBuilt, type RepositoryConfig } from '../../fitness/config.js';
import { checkSeal, type Slot } from '../../infra/checkouts/checkout-pool.js';
import type { Scene } from '../../infra/checkouts/checkout.js';
import { seal } from '../../infra/checkouts/seal.js';
import type { Repository } from '../../infra/git/repositories.js';
import { settled } from '../../infra/settled.js';
import { matcher } from '../../protocol/globs.js';
import type { Setup } from './setup.js';

export interface Equipment {
  repository: Repository;
  config: RepositoryConfig;
  setup: Setup;
  secrets: () => Promise<NodeJS.ProcessEnv>;
  signal: AbortSignal;
}

/** The set-up failed on the files of this scene. */
export interface Unready {
  scene: Scene;
  result: CommandResult;
}

/** One checkout of the pool, while one card's checks have it. It is made ready for one scene after another. */
export class Station {
  readonly place: Place;
  /** The last scene, and what a set-up that builds left for it. */
  private last?: { scene: Scene; built: string[] | null };

  /** `origin` has the files from which dependencies are installed. */
  constructor(
    readonly slot: Slot,
    private readonly origin: Scene,
    private readonly equipment: Equipment,
  ) {
    const { checkout } = slot;
    const shell: Place['shell'] = async (...run) => checkout.place(await equipment.secrets()).shell(...run);
    this.place = { root: checkout.root, shell };
  }

  async prepare(scene: Scene): Promise<Unready | null> {
    const { slot, last } = this;
    this.last = { scene, built: null };
    if (slot.builds) return this.build(scene, last && isEqual(last.scene, scene) ? last.built : null);

    if (slot.installed) {
      const leavesChange = last !== undefined && scene.commit === scene.base;
      await settled(this.fill(scene, slot.installed.paths), leavesChange && this.undoChange(scene));
    }
    return slot.installed ? null : ((await this.install()) ?? this.afresh(scene));
  }

  /** What the change's commands left among the dependencies must not decide how the base comes out. */
  private async undoChange({ overlay }: Scene): Promise<void> {
    // Other cards rely on the bare base, so only there is it worth reading the time of every file.
    if (!overlay || (await this.slot.installed?.seal.isDisturbed())) await checkSeal(this.slot);
  }

  private afresh(scene: Scene): Promise<Unready | null> {
    this.last = undefined;
    return this.prepare(scene);
  }

  /** Leaves the slot with sealed dependencies, or else marks it as one whose set-up builds. */
  private async install(): Promise<Unready | null> {
    const { slot, origin } = this;
    const { config, setup } = this.equipment;
    let paths: string[] = [];
    slot.builds = await setup.readsSourceAt(origin.commit);
    if (config.setup !== null && !slot.builds) {
      const unready = await this.setUp(origin);
      if (unready) return unready;
      const { written, edited } = await slot.checkout.changes();
      slot.builds = [...written, ...edited].some(isBuilt(config));
      paths = difference(written.filter(matcher(config.setupOutputs)), config.caches);
    }
    if (!slot.builds) slot.installed = { paths, seal: await seal(slot.checkout, paths) };
    return null;
  }

  /** What a set-up builds from the source is stale for any other scene. */
  private async build(scene: Scene, built: string[] | null): Promise<Unready | null> {
    if (built) {
      await this.fill(scene, built);
      this.last = { scene, built };
      return null;
    }
    const unready = await this.setUp(scene);
    if (unready) return unready;
    const { written, edited } = await this.slot.checkout.changes();
    this.last = { scene, built: edited.some(isBuilt(this.equipment.config)) ? null : written };
    return null;
  }

  private async setUp(scene: Scene): Promise<Unready | null> {
    const { config, signal } = this.equipment;
    await this.fill(scene, []);
    const result = await runSetup(config, this.place, signal);
    return result.outcome === 'ok' ? null : { scene, result };
  }

  private async fill(scene: Scene, keep: string[]): Promise<void> {
    const { config, repository } = this.equipment;
    await this.slot.checkout.reset(scene, [...keep, ...config.caches]);
    await repository.local.copy(config.copy, this.place.root);
  }
}
