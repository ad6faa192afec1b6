import { createReadStream, createWriteStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { noop } from 'es-toolkit';
import { extract, pack, type Header, type Pack } from 'tar-stream';
import { messageOf } from '../../protocol/text.js';

/** Most of a large backup is packs and screenshots, which are compressed already. */
const GZIP = { level: 2, chunkSize: 256 * 1024 };

export type NewEntry = { name: string } & ({ content: string | Buffer } | { path: string });

export type Entry = Pick<Header, 'name' | 'type' | 'mode' | 'size'> & { content: AsyncIterable<Buffer> };

/** The bytes are no gzipped tar, or not all of one. */
export class Unreadable extends Error {}

/** A gzipped tar that only its owner can read. The next entry is asked for once the last is on its way to the disk. */
export async function writeArchive(file: string, entries: AsyncIterable<NewEntry>, signal: AbortSignal): Promise<void> {
  const archive = pack();
  const target = createWriteStream(file, { flags: 'wx', mode: 0o600, flush: true });
  const writing = pipeline(Readable.from(archive, { objectMode: false }), createGzip(GZIP), target, { signal });
  const filling = (async () => {
    for await (const entry of entries) await add(archive, entry);
    archive.finalize();
  })();
  try {
    await Promise.all([writing, filling]);
  } finally {
    target.destroy();
    await writing.catch(noop);
  }
}

async function add(archive: Pack, entry: NewEntry): Promise<void> {
  const { name } = entry;
  if ('content' in entry) {
    const content = Buffer.from(entry.content);
    return pipeline([content], sinkIn(archive, { name, mode: 0o600, size: content.length }));
  }
  const file = await open(entry.path);
  const { size, mode } = await file.stat();
  await pipeline(file.createReadStream(), sinkIn(archive, { name, mode: mode & 0o700, size })).catch(
    (cause: unknown) => {
      throw new Error(`${entry.path} could not be copied: ${messageOf(cause)}`, { cause });
    },
  );
}

/** The library's streams work as Node's do, under types of their own. */
const sinkIn = (archive: Pack, header: Pick<Header, 'name' | 'mode' | 'size'>) =>
  archive.entry(header) as unknown as NodeJS.WritableStream;

/** Only an archive that is read to its end has been held to its checksum. Content that is not read is passed over. */
export async function* readArchive(file: string, signal: AbortSignal): AsyncGenerator<Entry> {
  const archive = extract();
  const unzipped = new PassThrough();
  const reading = pipeline(createReadStream(file), createGunzip(GZIP), unzipped, { signal });
  const feeding = pipeline(unzipped, archive as unknown as NodeJS.WritableStream);
  const failure = Promise.all([reading, feeding]).then(noop, (error: unknown) => error);
  const explain = async (error: unknown) => {
    const cause = (await failure) ?? error;
    return signal.aborted || (cause instanceof Error && 'syscall' in cause) ? cause : new Unreadable(messageOf(cause));
  };
  async function* guarded<Item>(source: AsyncIterable<Item>): AsyncGenerator<Item> {
    try {
      yield* source;
    } catch (error) {
      throw await explain(error);
    }
  }

  for await (const entry of guarded(archive)) {
    yield { ...entry.header, content: guarded(entry as AsyncIterable<Buffer>) };
    entry.resume();
  }
  if (await failure) throw await explain(undefined);
}
