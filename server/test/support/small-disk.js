import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const IS_ROOT = process.getuid() === 0;
const UNSHARE = ['--mount', ...(IS_ROOT ? [] : ['--map-current-user', '--keep-caps'])];
const ENTER = `--mount ${IS_ROOT ? '' : '--user --preserve-credentials'}`;

const MOUNT = 'mount -t tmpfs -o size="$1"m,mode=755 tmpfs "$0" && echo && exec cat';

/** Takes all but the last megabyte in one step, as a fast writer would, and then the rest. It ends by failing. */
const filling = (path) =>
  `fallocate -l $(($(stat -f -c '%a * %S' ${path}) - 1048576)) ${path}/filler; cat /dev/zero >> ${path}/filler`;

/** A real file system that can be filled. It is in a mount namespace of its own, so it ends with this process. */
export class SmallDisk {
  static async mount(folder, megabytes) {
    const [path, node] = [join(folder, 'disk'), join(folder, 'node')];
    mkdirSync(path);
    const keeper = spawn('unshare', [...UNSHARE, 'sh', '-c', MOUNT, path, megabytes], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    await Promise.race([once(keeper.stdout, 'data'), once(keeper, 'exit')]);
    if (keeper.exitCode !== null) throw new Error('Could not mount a tmpfs.');
    const script = `#!/bin/sh\nexec nsenter --target ${keeper.pid} ${ENTER} '${process.execPath}' "$@"\n`;
    writeFileSync(node, script, { mode: 0o755 });
    return Object.assign(new SmallDisk(), { path, node, keeper });
  }

  /** Only what `node` starts sees the disk at `path`. This is the way to a file on it from anywhere else. */
  fromOutside(path) {
    return `/proc/${this.keeper.pid}/root${path}`;
  }

  /** For a shell on the inside. */
  get fillCommand() {
    return filling(this.path);
  }

  fill() {
    spawnSync('sh', ['-c', filling(this.fromOutside(this.path))]);
  }

  free() {
    rmSync(this.fromOutside(join(this.path, 'filler')));
  }

  unmount() {
    this.keeper.stdin.end();
  }
}
