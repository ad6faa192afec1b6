// Times a backup of a running server and its restore, each as a whole process.
import { join } from 'node:path';
import { Sluice } from '../server/test/support/sluice.js';
import { largeBoard } from './large-board.js';
import { report } from './measure.js';

const TELL_USAGE = `process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;
const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(TELL_USAGE)}` };

/** A megabyte each, which like a screenshot does not compress. */
const ADD_ARTIFACTS = `INSERT INTO "Artifact" (id, "cardId", "mediaType", bytes)
  SELECT $1 || '.a' || n, $1, 'image/png', bytes FROM generate_series(1, $2::int) AS n,
    (SELECT string_agg(sha256(int4send(n)), '') AS bytes FROM generate_series(1, 32768) AS n) AS noise`;

async function timed(sluice, work, ...args) {
  const began = performance.now();
  const { code, stderr, json } = await sluice.cli(...args, '--json', { env });
  if (code !== 0) throw new Error(stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
  const figures = [
    `${((performance.now() - began) / 1000).toFixed(1)} s`,
    `${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU`,
    `${Math.round(maxRSS / 1024)} MB of memory`,
    ...(json.bytes ? [`a file of ${Math.round(json.bytes / 2 ** 20)} MB`] : []),
  ];
  report(work, figures.join(', '));
}

export async function benchBackup() {
  for (const cards of [5_000, 50_000]) {
    const [sluice, copy] = [await Sluice.start(), new Sluice()];
    try {
      const [{ key }, artifacts] = [await largeBoard(sluice, cards), cards / 100];
      await sluice.sql(ADD_ARTIFACTS, [`${key}-1`, artifacts]);
      const [file, what] = [join(sluice.folder, 'backup.tar.gz'), `${cards} cards, ${artifacts} MB of artifacts`];
      await timed(sluice, `backup, ${what}`, 'backup', file);
      await timed(copy, `restore, ${what}`, 'restore', file);
    } finally {
      await Promise.all([sluice.remove(), copy.remove()]);
    }
  }
}
