import { execFile } from 'node:child_process';
import { limitAsync } from 'es-toolkit';

const AT_ONCE = 4;

/** The bytes that a folder takes on disk. It follows no link, and counts what it can read. */
export const diskUse = limitAsync(
  (folder: string) =>
    new Promise<number>((resolve) => {
      execFile('du', ['-skP', folder], { timeout: 120_000, maxBuffer: Infinity }, (_, stdout) => {
        resolve((Number.parseInt(stdout) || 0) * 1024);
      });
    }),
  AT_ONCE,
);
