import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';

// Node reads this from standard input, on a machine that has nothing of Sluice yet. It prints where the build is, if
// it is there.

export interface Parcel {
  sizes: [path: string, bytes: number][];
  /** The files, end to end, in base64. */
  gzip: string;
}

export interface Order {
  id: string;
  parcel?: Parcel;
}

/** The sender puts it before this text. */
declare const order: Order;

/** Another team's worker may still be running an earlier one. */
const BUILDS_KEPT = 5;

const builds = join(homedir(), '.sluice-worker/builds');
const build = join(builds, order.id);

/** In a folder of its own, so that an interrupted copy is never taken for a build. */
function unpack({ sizes, gzip }: Parcel): void {
  fs.mkdirSync(builds, { recursive: true, mode: 0o700 });
  const draft = fs.mkdtempSync(join(builds, 'new-'));
  try {
    let rest = gunzipSync(Buffer.from(gzip, 'base64'));
    for (const [path, bytes] of sizes) {
      fs.mkdirSync(dirname(join(draft, path)), { recursive: true });
      fs.writeFileSync(join(draft, path), rest.subarray(0, bytes));
      rest = rest.subarray(bytes);
    }
    if (!fs.existsSync(build)) fs.renameSync(draft, build);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

function removeOldBuilds(): void {
  const all = fs.readdirSync(builds).map((name) => join(builds, name));
  all.sort((one, other) => fs.statSync(other).mtimeMs - fs.statSync(one).mtimeMs);
  for (const old of all.slice(BUILDS_KEPT)) fs.rmSync(old, { recursive: true, force: true });
}

try {
  if (order.parcel) unpack(order.parcel);
  if (fs.existsSync(build)) {
    fs.utimesSync(build, new Date(), new Date());
    removeOldBuilds();
    console.log(`\nsluice-build ${build}`);
  }
} catch (error) {
  console.error((error as Error).message);
}
