import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { readArchive, Unreadable, writeArchive } from '../../src/infra/backup/archive.js';
import { holds, textOf } from '../support/fuzz.js';
import { scratchFolder } from '../support/scratch.js';

const scratch = scratchFolder();
afterAll(() => rmSync(scratch, { recursive: true }));

const file = join(scratch, 'backup');
const unaborted = () => new AbortController().signal;

const entry = fc.record({
  name: textOf(['a', ' ', '商', '/a', '\n', 'x'.repeat(60)], 8).map((rest) => `a${rest}`),
  content: fc.uint8Array({ maxLength: 1200, size: 'max' }).map((bytes) => Buffer.from(bytes)),
});
const entries = fc.array(entry, { minLength: 1, maxLength: 3 });

async function written(some) {
  rmSync(file, { force: true });
  await writeArchive(file, some, unaborted());
  return readFileSync(file);
}

/** Its entries, or `unreadable`. */
async function read(bytes) {
  writeFileSync(file, bytes);
  const found = [];
  try {
    for await (const { name, content } of readArchive(file, unaborted()))
      found.push({ name, content: await buffer(content) });
    return found;
  } catch (error) {
    if (error instanceof Unreadable) return 'unreadable';
    throw error;
  }
}

const flipped = (bytes, at) => Buffer.from(bytes.map((byte, index) => (index === at % bytes.length ? byte ^ 1 : byte)));

test('an archive gives back its entries, and a damaged one gives the same or is unreadable', async () => {
  const property = fc.asyncProperty(entries, fc.nat(), async (some, at) => {
    const bytes = await written(some);
    expect(await read(bytes)).toEqual(some);
    expect(await read(bytes.subarray(0, at % bytes.length))).toBe('unreadable');
    expect([some, 'unreadable']).toContainEqual(await read(flipped(bytes, at)));

    // With a sound checksum around it, the damage reaches the reader of the tar.
    const tar = gunzipSync(bytes);
    for (const damaged of [flipped(tar, at), tar.subarray(0, at % tar.length)]) {
      const found = await read(gzipSync(damaged));
      expect(found === 'unreadable' || found.length <= some.length).toBe(true);
    }
  });
  await holds(property, 15);
});
