import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { appendFile, mkdir, readdir, readFile, rm, stat, truncate } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { filterAsync, partition, uniq } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { short } from '../../protocol/text.js';
import { KeyedMutex } from '../keyed-mutex.js';
import type { Mirror } from './mirror.js';
import type { KeptRef, PackStore } from './pack.store.js';
import { askGit, pipeGit } from './plain-git.js';
import { breakStaleLocks } from './stale-locks.js';

const MAX_PACK_BYTES = 1024 ** 3;

/** Stands where a card's id would, for bases that the source has dropped. */
const OLD_BASES = 'old-bases';
/** The same, for those of the board's own repository that its forge lacks. */
const OWN_BASES = 'own-bases';

interface Setting {
  folder: string;
  store: PackStore;
  /** Then nobody else adds to the store, and a card need be brought only once. */
  isAlone: boolean;
}

/**
 * Keeps in Postgres what a mirror holds beyond the base, card by card. So a mirror is only a cache: any node can copy the
 * base from the source and bring a card's commits, and the database alone has all the work that has not landed.
 */
export class Vault {
  private readonly turns = new KeyedMutex();
  private readonly known = new LRUCache<string, KeptRef[]>({ max: 2000 });

  constructor(
    private readonly mirror: Mirror,
    private readonly setting: Setting,
  ) {}

  /** Gives the mirror every commit and ref that any node has kept for the card, and the newest base that any has seen. */
  bring(cardId: string): Promise<KeptRef[]> {
    return this.turns.run(cardId, () => this.bringNow(cardId));
  }

  /** Records that a ref names this commit, unless that is known. The mirror must hold both once `fetch` is done. */
  keep(cardId: string, ref: string, commit: string, fetch?: () => Promise<void>): Promise<void> {
    return this.turns.run(cardId, async () => {
      const earlier = await this.bringNow(cardId);
      if (earlier.findLast((one) => one.ref === ref)?.commit === commit) return;
      await fetch?.();
      await this.store(cardId, { ref, commit, base: await this.mirror.lastBase() }, earlier);
    });
  }

  /** The same, for a commit that the mirror holds already. */
  note(cardId: string, ref: string, commit: string): Promise<void> {
    return this.keep(cardId, ref, commit, () => this.point(ref, commit));
  }

  /** The commit that a ref was last kept at. This and `alias` need no mirror, and so no source. */
  async newest(cardId: string, ref: string): Promise<KeptRef | undefined> {
    return (await this.setting.store.list(this.setting.folder, cardId)).findLast((one) => one.ref === ref);
  }

  /** Another ref for a commit that is kept. */
  async alias(cardId: string, ref: string, { commit, base }: KeptRef): Promise<void> {
    await this.setting.store.put({ folder: this.setting.folder, cardId, ref, commit, base });
    this.known.delete(cardId);
  }

  /** Drops these refs, and answers them. A pack depends on the earlier ones, so what stays is packed again as one. */
  shed(cardId: string, isDropped: (ref: string) => boolean): Promise<string[]> {
    return this.turns.run(cardId, async () => {
      const { folder, store } = this.setting;
      const all = await this.bringNow(cardId);
      const [dropped, staying] = partition(all, ({ ref }) => isDropped(ref));
      if (dropped.length === 0) return [];
      const [base, file] = [await this.mirror.lastBase(), this.newPackFile()];
      try {
        await this.pack(uniq(staying.map(({ commit }) => commit)), [base], file);
        this.known.delete(cardId);
        const rows = staying.map(({ ref, commit, at }) => ({ folder, cardId, ref, commit, base, at }));
        await store.replace({ folder, cardId, count: all.length }, rows, file);
      } finally {
        await rm(file, { force: true });
      }
      return uniq(dropped.map(({ ref }) => ref));
    });
  }

  /** The cards whose refs the mirror holds, and has held unchanged since this time. */
  async broughtBefore(time: number): Promise<string[]> {
    const ids = existsSync(this.listOf('')) ? await readdir(this.listOf('')) : [];
    return filterAsync(ids, async (id) => (await stat(this.listOf(id))).mtimeMs < time);
  }

  /** Takes a card's refs out of the mirror, until it is brought again. Its commits stay. */
  dropRefs(cardId: string): Promise<void> {
    return this.turns.run(cardId, async () => {
      const { path } = this.mirror;
      const refs = uniq((await this.setting.store.list(this.setting.folder, cardId)).map(({ ref }) => ref));
      // Emptied first and removed last, so that after a crash the card is both brought whole and dropped again.
      await truncate(this.listOf(cardId));
      this.known.delete(cardId);
      await breakStaleLocks(
        path,
        ['packed-refs', ...refs].map((name) => join(path, `${name}.lock`)),
        [path],
      );
      await pipeGit(
        path,
        ['update-ref', '--stdin'],
        refs.map((ref) => `delete ${ref}\n`),
      );
      await rm(this.listOf(cardId));
    });
  }

  /** Cards may be built on a base that the source has dropped, and which a new node could then get from nowhere. */
  keepOldBase(commit: string, base: string): Promise<void> {
    return this.store(OLD_BASES, { ref: `refs/old-bases/${commit}`, commit, base }, []);
  }

  /** A node that copies the repository from the forge must know, too, which commits are not to be pushed there. */
  async keepOwnBase(commit: string, base: string): Promise<void> {
    const ref = `refs/own-bases/${commit}`;
    if (await this.newest(OWN_BASES, ref)) return;
    await this.store(OWN_BASES, { ref, commit, base }, []);
    this.known.delete(OWN_BASES);
  }

  async ownBases(): Promise<string[]> {
    return (await this.bring(OWN_BASES)).map(({ commit }) => commit);
  }

  /** Whether any card's ref was kept at this commit. */
  names(commit: string): Promise<boolean> {
    return this.setting.store.names(this.setting.folder, commit);
  }

  private async store(cardId: string, kept: Pick<KeptRef, 'ref' | 'commit' | 'base'>, earlier: KeptRef[]) {
    const { folder, store } = this.setting;
    const held = [kept.base, ...earlier.map(({ commit }) => commit)];
    const file = held.includes(kept.commit) ? undefined : this.newPackFile();
    try {
      if (file) await this.pack([kept.commit], held, file);
      this.known.delete(cardId);
      const row = await store.put({ folder, cardId, ...kept }, file);
      await this.noteBrought(cardId, row);
      this.known.set(cardId, [...earlier, row]);
    } finally {
      if (file) await rm(file, { force: true });
    }
  }

  private newPackFile(): string {
    return join(this.mirror.path, `objects/tmp_${randomUUID()}`);
  }

  private async pack(commits: string[], held: string[], file: string): Promise<void> {
    const revisions = [...commits, ...held.map((one) => `^${one}`)].map((line) => `${line}\n`);
    const args = ['pack-objects', '--quiet', '--revs', '--thin', '--delta-base-offset', '--stdout'];
    await pipeGit(this.mirror.path, args, revisions, createWriteStream(file));
    if ((await stat(file)).size > MAX_PACK_BYTES)
      throw new Error(`${short(commits.at(-1) ?? '')} adds more than 1 GB to the branch.`);
  }

  private async bringNow(cardId: string): Promise<KeptRef[]> {
    const { folder, store, isAlone } = this.setting;
    await this.mirror.lastBase();
    const known = this.known.get(cardId);
    if (known && isAlone) return known;
    const all = await store.list(folder, cardId);
    if (all.length > 0 && (all.length !== known?.length || all[0]?.id !== known[0]?.id)) {
      const file = this.listOf(cardId);
      const brought = existsSync(file) ? (await readFile(file, 'utf8')).split('\n') : [];
      for (const kept of all.filter((one) => !brought.includes(lineOf(one)))) await this.unpack(cardId, kept);
    }
    this.known.set(cardId, all);
    return all;
  }

  private async unpack(cardId: string, kept: KeptRef): Promise<void> {
    const { path } = this.mirror;
    await this.reachBase(cardId, kept.base);
    if (kept.hasPack) await pipeGit(path, ['unpack-objects', '-q'], this.setting.store.read(kept.id));
    await this.point(kept.ref, kept.commit);
    await this.noteBrought(cardId, kept);
  }

  private async point(ref: string, commit: string): Promise<void> {
    const { path } = this.mirror;
    await breakStaleLocks(path, [join(path, `${ref}.lock`)], [path]);
    await askGit(path, 'update-ref', ref, commit);
  }

  private async reachBase(cardId: string, base: string): Promise<void> {
    const { mirror } = this;
    if (await mirror.has(base)) return;
    await mirror.freshBase();
    if (cardId !== OLD_BASES && !(await mirror.has(base))) await this.bringOldBases();
    if (!(await mirror.has(base))) await mirror.fetchCommit(base);
  }

  /** Newest first, since each was packed against the base that replaced it. */
  private bringOldBases(): Promise<void> {
    return this.turns.run(OLD_BASES, async () => {
      const all = await this.setting.store.list(this.setting.folder, OLD_BASES);
      for (const kept of all.reverse()) await this.unpack(OLD_BASES, kept);
    });
  }

  /** A list, because an unpacking that was cut short leaves a commit without its files. */
  private async noteBrought(cardId: string, kept: KeptRef): Promise<void> {
    await mkdir(dirname(this.listOf(cardId)), { recursive: true });
    await appendFile(this.listOf(cardId), `${lineOf(kept)}\n`);
  }

  private listOf(cardId: string): string {
    return join(this.mirror.path, 'brought', cardId);
  }
}

const lineOf = ({ id, commit }: KeptRef) => `${id} ${commit}`;
