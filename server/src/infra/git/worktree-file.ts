import { constants } from 'node:fs';
import { open, realpath } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { invalid, type Refusal } from '../../protocol/refusal.js';
import { clip } from '../../protocol/text.js';

/** Reads a file that an agent named. It must be an ordinary file that lies in the worktree once links are followed. */
export async function readInside(worktree: string, path: string, maxBytes: number) {
  const refuse = (why: string): Refusal => invalid(`${clip(path, 200)} ${why}.`);
  // One answer for both, so that nobody learns what lies outside.
  const [root, real] = await Promise.all(
    [worktree, resolve(worktree, path)].map((one) => realpath(one).catch(() => null)),
  );
  if (!root || !real?.startsWith(root + sep)) return refuse("is not a file in the card's worktree");

  // Opening a named pipe would otherwise wait for a writer.
  const handle = await open(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch(() => null);
  try {
    if (!handle || !(await handle.stat()).isFile()) return refuse('is not an ordinary file that can be read');
    // A live agent may have swapped a folder on the way for a link since the look above. Linux can say what was opened.
    const opened = await realpath(process.platform === 'linux' ? `/proc/self/fd/${handle.fd}` : real).catch(() => null);
    if (opened !== real) return refuse("is not a file in the card's worktree");
    const bytes = await buffer(handle.createReadStream({ end: maxBytes, autoClose: false }));
    if (bytes.length > maxBytes) return refuse(`is larger than the limit of ${maxBytes / 1024 / 1024} MB`);
    return { name: relative(root, real), bytes };
  } finally {
    await handle?.close();
  }
}
