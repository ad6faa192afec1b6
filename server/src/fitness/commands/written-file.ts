import { constants, open } from 'node:fs/promises';
import { decodeSaved } from '../../protocol/text.js';

/**
 * The text of a file that a command may have written, or null if it is absent, too large or not a regular file.
 * Opening does not wait, so a named pipe in its place cannot hold this up.
 */
export async function readWrittenFile(path: string, mostBytes: number): Promise<string | null> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(() => null);
  if (!file) return null;
  try {
    const stats = await file.stat();
    return stats.isFile() && stats.size <= mostBytes ? decodeSaved(await file.readFile()) : null;
  } finally {
    await file.close();
  }
}
