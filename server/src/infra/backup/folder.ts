import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../protocol/text.js';
import { SetupError } from '../config/setup-error.js';
import { isOutOfSpace } from '../disk-room.js';
import { bundleBase, bundleCheckout, checkoutFrom, mirrorFrom } from '../git/bundles.js';
import type { Entry, NewEntry } from './archive.js';
import { BASE, FILES, isFolderEntry, isFolderName, RECEIPT_KEY, SAMPLE, SHALLOW } from './format.js';
import type { Place } from './session.js';

/** What a backup takes from a data folder. An entry is named after its place there. */
export class FolderReader {
  /** What it could not take. */
  readonly gaps: string[] = [];

  /** Bundles are made in `scratch`, one at a time. */
  constructor(
    private readonly home: string,
    private readonly scratch: string,
  ) {}

  async *entries(places: Place[]): AsyncGenerator<NewEntry> {
    yield* this.file(RECEIPT_KEY);
    for (const { folder, base } of places) {
      const [inside, mirror] = [`repos/${folder}`, join(this.home, 'repos', folder, 'mirror.git')];
      yield* this.files(`${inside}/${FILES}`);
      if (!existsSync(join(mirror, 'objects'))) {
        this.gaps.push(`The base branch of ${inside}, which ${this.home} has no copy of. It comes from its source.`);
        continue;
      }
      yield* this.bundle(`${inside}/${BASE}`, (path) => bundleBase(mirror, base, path));
      yield* this.file(`${inside}/${SHALLOW}`, join(mirror, 'shallow'));
    }
    const sample = join(this.home, SAMPLE);
    if (existsSync(sample)) yield* this.bundle(`${SAMPLE}.bundle`, (path) => bundleCheckout(sample, path));
  }

  private *file(name: string, path = join(this.home, name)): Generator<NewEntry> {
    if (existsSync(path)) yield { name, path };
  }

  private async *files(folder: string): AsyncGenerator<NewEntry> {
    if (!existsSync(join(this.home, folder))) return;
    for (const found of await readdir(join(this.home, folder), { withFileTypes: true })) {
      const name = `${folder}/${found.name}`;
      if (found.isDirectory()) yield* this.files(name);
      else if (found.isFile()) yield { name, path: join(this.home, name) };
      else this.gaps.push(`${name}, which is ${found.isSymbolicLink() ? 'a link' : 'not a plain file'}.`);
    }
  }

  /** A mirror that git cannot read is no reason to go without the database. */
  private async *bundle(name: string, make: (path: string) => Promise<void>): AsyncGenerator<NewEntry> {
    const path = join(this.scratch, 'bundle');
    await make(path).catch((error: unknown) => {
      if (isOutOfSpace(error)) throw error;
      this.gaps.push(`${name}: ${messageOf(error)}`);
    });
    yield* this.file(name, path);
    await rm(path, { force: true });
  }
}

/** No entry is a link, and none replaces a file, so each goes where its name says. */
export async function writeEntry(home: string, { name, mode, content }: Entry): Promise<void> {
  if (!isFolderEntry(name)) throw new SetupError(`${name} is no part of a backup.`);
  const path = join(home, name);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await pipeline(content, createWriteStream(path, { flags: 'wx', mode: 0o600 | (mode & 0o100), flush: true }));
}

/** Turns the bundles that were written into the repositories that they were made from. */
export async function unbundle(home: string, places: Place[]): Promise<void> {
  const open = async (bundle: string, make: (bundle: string) => Promise<void>) => {
    if (!existsSync(bundle)) return;
    await make(bundle);
    await rm(bundle);
  };
  for (const { folder, base } of places) {
    if (!isFolderName(folder)) throw new SetupError(`The backup names ${folder} as a repository's folder.`);
    const inside = (name: string) => join(home, 'repos', folder, name);
    await open(inside(BASE), (bundle) => mirrorFrom(bundle, inside(SHALLOW), inside('mirror.git'), base));
  }
  await open(join(home, `${SAMPLE}.bundle`), (bundle) => checkoutFrom(bundle, home, SAMPLE));
}
