import { createReadStream } from 'node:fs';
import { Injectable } from '@nestjs/common';
import { Database, type KeptRefRow, type Prisma } from '../database/database.js';

/** Few enough bytes to hold in memory, and to send as one value. */
const PART_BYTES = 4 * 1024 * 1024;
const TRANSACTION = { maxWait: 60_000, timeout: 600_000 };

export type KeptRef = Omit<KeptRefRow, 'folder' | 'cardId'>;
type NewRef = Omit<KeptRefRow, 'id' | 'at' | 'hasPack'>;

/** Git packs in Postgres, each with the ref that it was made for. */
@Injectable()
export class PackStore {
  constructor(private readonly db: Database) {}

  /** In the order of their making, since a pack leaves out what the earlier ones hold. */
  list(folder: string, cardId: string): Promise<KeptRef[]> {
    return this.db.keptRef.findMany({ where: { folder, cardId }, orderBy: { id: 'asc' } });
  }

  async names(folder: string, commit: string): Promise<boolean> {
    return (await this.db.keptRef.count({ where: { folder, commit } })) > 0;
  }

  /** All of it, or none. With no file, the commit needs no object of its own. */
  put(data: NewRef, packFile?: string): Promise<KeptRef> {
    if (!packFile) return this.db.keptRef.create({ data: { ...data, hasPack: false } });
    return this.db.$transaction((tables) => putPack(tables, data, packFile), TRANSACTION);
  }

  /** Puts these in the place of all that a card has, if that is still `count` rows. The first holds the one pack. */
  async replace(
    old: { folder: string; cardId: string; count: number },
    rows: NewRef[],
    packFile: string,
  ): Promise<void> {
    const { count, ...where } = old;
    const [first, ...rest] = rows;
    await this.db.$transaction(async (tables) => {
      if ((await tables.keptRef.deleteMany({ where })).count !== count)
        throw new Error(`More of ${old.cardId} was kept while it was being packed again.`);
      if (first) await putPack(tables, first, packFile);
      await tables.keptRef.createMany({ data: rest.map((row) => ({ ...row, hasPack: false })) });
    }, TRANSACTION);
  }

  async *read(refId: number): AsyncGenerator<Uint8Array> {
    for (let place = 0; ; place++) {
      const part = await this.db.packPart.findUnique({ where: { refId_place: { refId, place } } });
      if (!part) return;
      yield part.bytes;
    }
  }

  async discard(folder: string): Promise<void> {
    await this.db.keptRef.deleteMany({ where: { folder } });
  }
}

async function putPack(tables: Prisma.TransactionClient, data: NewRef, packFile: string): Promise<KeptRef> {
  const kept = await tables.keptRef.create({ data: { ...data, hasPack: true } });
  let place = 0;
  for await (const bytes of createReadStream(packFile, { highWaterMark: PART_BYTES }))
    await tables.$executeRaw`INSERT INTO "PackPart" ("refId", place, bytes) VALUES (${kept.id}, ${place++}, ${bytes})`;
  return kept;
}
