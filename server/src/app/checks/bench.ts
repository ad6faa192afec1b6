import type { CommandResult } from '../../fitness/commands/command.js';
import type { Place } from '../../fitness/commands/shell.js';
import type { Scene } from '../../infra/checkouts/checkout.js';
import type { Change } from '../../protocol/facts.js';
import { Station, type Equipment } from './station.js';

/** The card's commit could not be set up, so none of its commands can run. */
export class SetupFailed extends Error {
  constructor(
    readonly result: CommandResult,
    /** Whether the base cannot be set up either, so that the change is not to blame. */
    readonly onBase: boolean,
  ) {
    super('The set-up command failed');
  }
}

/** Where one card's commands run. Each place that it gives is clean, and good until the next one is asked for. */
export class Bench {
  /** By the commit from which their dependencies are installed. */
  private readonly stations = new Map<string, Station>();
  private baseFailure?: CommandResult;

  constructor(
    private readonly equipment: Equipment,
    private readonly cardId: string,
    private readonly change: Pick<Change, 'commit' | 'mergeBase' | 'files'>,
  ) {}

  /** Dependencies come from the base's files where they can, so that only trusted ones are shared between cards. */
  async commit(): Promise<Place> {
    const { commit, mergeBase, files } = this.change;
    const shares = !this.baseFailure && !files.some(({ path }) => this.equipment.setup.dependsOn(path));
    const { place, unready } = await this.prepare({ commit, base: mergeBase }, shares ? mergeBase : commit);
    if (!unready) return place;
    // The change may be what mends the base.
    if (shares && unready.scene.commit !== commit) return this.commit();
    // Dependencies that were installed earlier say nothing of whether a registry answers now.
    if (!this.baseFailure) await this.prepare({ commit: mergeBase, base: mergeBase }, mergeBase, { reinstall: true });
    throw new SetupFailed(unready.result, this.baseFailure !== undefined);
  }

  /** The merge base, with these of the card's files laid over it. Null if the base itself cannot be set up. */
  async base(paths: string[] = []): Promise<(Place & { isHalfBuilt: boolean }) | null> {
    if (this.baseFailure) return null;
    const { commit, mergeBase } = this.change;
    const overlay = paths.length > 0 ? { from: commit, paths } : undefined;
    const { place, unready } = await this.prepare({ commit: mergeBase, base: mergeBase, overlay }, mergeBase);
    // New tests may break the build of a base that is sound. They still get their run, in whatever that leaves.
    return unready && !unready.scene.overlay ? null : { ...place, isHalfBuilt: unready !== null };
  }

  release(): void {
    const { repository, config } = this.equipment;
    for (const { slot } of this.stations.values()) repository.pool.giveBack(slot, config.concurrency);
    this.stations.clear();
  }

  private async prepare(scene: Scene, installFrom: string, { reinstall = false } = {}) {
    const { repository, setup, signal } = this.equipment;
    const { pool } = repository;
    const key = (await setup.nameAt(installFrom)) + (installFrom === scene.base ? '' : this.cardId);
    const attempt = async (station: Station) => {
      this.stations.set(installFrom, station);
      if (reinstall) station.slot.installed = null;
      const unready = await station.prepare(scene);
      if (unready?.scene.commit === scene.base && !unready.scene.overlay) this.baseFailure = unready.result;
      return { place: station.place, unready };
    };

    const origin = { commit: installFrom, base: scene.base };
    const station = this.stations.get(installFrom) ?? new Station(await pool.take(key), origin, this.equipment);
    return attempt(station).catch(async (error: unknown) => {
      if (signal.aborted) throw error;
      // An earlier command may have left the folder in a state that git cannot clean.
      this.stations.delete(installFrom);
      await pool.discard(station.slot);
      return attempt(new Station(await pool.create(key), origin, this.equipment));
    });
  }
}
