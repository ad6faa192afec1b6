// The build makes this `cli/up.js`. To compile the server's bundle takes a fifth of a start, so V8's work on it is kept
// for the next. Node 20 cannot do that by itself, nor for a module, which is why the bundle is a script.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PerformanceObserver } from 'node:perf_hooks';
import { cachedDataVersionTag, getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

const filename = join(import.meta.dirname, 'up.bundle.js');

/** With no cache, or in a folder that is not ours to write to, a start is only slower. */
function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (!error.syscall) throw error;
    return undefined;
  }
}

/** Another start may be reading it. The draft is made first, so that nothing is serialised for a read-only folder. */
function keep(cache, script) {
  const draft = `${cache}.${process.pid}`;
  writeFileSync(draft, '');
  try {
    writeFileSync(draft, script.createCachedData());
    renameSync(draft, cache);
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Node 20 lets V8's young generation grow to 16 MB, and Node 24 to 64, of which there are two. That limit is read only as a
 * process starts, but the factor to grow by is read each time. It shrinks by itself when the server is idle.
 */
function holdYoungGeneration() {
  const growBy = (factor) => setFlagsFromString(`--semi-space-growth-factor=${factor}`);
  growBy(1);
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    growBy(young.space_used_size + young.space_available_size < 12 * 2 ** 20 ? 2 : 1);
  }).observe({ type: 'gc' });
}

function load() {
  // It is all ASCII. Read like this it stays outside the heap, whose room for garbage grows with what it holds.
  const source = readFileSync(filename).toString('latin1');
  // V8 would take the cache of any source of the same length. The tag stands for its version and flags.
  const digest = source.slice('// '.length, source.indexOf('\n'));
  const cache = join(import.meta.dirname, `up.${digest}-${cachedDataVersionTag()}.cache`);
  const script = new Script(source, { filename, cachedData: attempt(() => readFileSync(cache)) });
  const server = {};
  script.runInThisContext()(createRequire(filename), server, import.meta.url);
  if (script.cachedDataRejected !== false) attempt(() => keep(cache, script));
  return server.exports;
}

// Loading alone would take it past that.
holdYoungGeneration();
export const { up } = load();
