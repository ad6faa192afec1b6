import { spawnSync } from 'node:child_process';
import { accessSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Making pipes takes a process, so they are made in batches. */
const BATCH = 48;

const spare: { read: number; write: number }[] = [];

/**
 * A real pipe for a command to print to. What Node calls a pipe is a socket, which Linux cannot open by name, so that
 * `echo no > /dev/stderr` would fail. Undefined where a socket will do, or must.
 */
export function takePipe(): { reader: Socket; writeFd: number } | undefined {
  if (process.platform === 'linux' && spare.length === 0 && isWritable(tmpdir())) makePipes();
  const pipe = spare.pop();
  return pipe && { reader: new Socket({ fd: pipe.read, writable: false }), writeFd: pipe.write };
}

function makePipes(): void {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-pipes-'));
  try {
    const paths = Array.from({ length: BATCH }, (_, index) => join(folder, String(index)));
    if (spawnSync('mkfifo', paths, { stdio: 'ignore' }).status !== 0) return;
    for (const path of paths) {
      // In this order, and only in this order, neither end waits for the other.
      const read = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      spare.push({ read, write: openSync(path, constants.O_WRONLY) });
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
