import { execFile } from 'node:child_process';
import { Semaphore } from 'es-toolkit';

const turns = new Semaphore(4);

/** The bytes that a folder takes on disk. It follows no link, and counts what it can read. */
export async function diskUse(folder: string): Promise<number> {
  await turns.acquire();
  try {
    return await new Promise((resolve) => {
      execFile('du', ['-skP', folder], { timeout: 120_000, maxBuffer: Infinity }, (_, stdout) => {
        resolve((Number.parseInt(stdout) || 0) * 1024);
      });
    });
  } finally {
    turns.release();
  }
}
