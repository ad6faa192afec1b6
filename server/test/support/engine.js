import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { scratchFolder, writeFiles } from './scratch.js';

const pathOf = (program) => (program === 'node' ? process.execPath : which.sync(program, { path: '/usr/bin:/bin' }));

/** A real Podman with storage and settings of its own. Its images are made of this machine's programs. */
export class Podman {
  constructor() {
    const folder = (this.folder = scratchFolder());
    // Its usual ulimits are above what some machines allow, and crun does not run where cgroups 1 and 2 are mixed.
    writeFiles(folder, {
      'containers.conf': `[containers]\ndefault_ulimits = []\n[engine]\nruntime = "runc"\ncgroup_manager = "cgroupfs"
events_logger = "none"\ntmp_dir = "${folder}/tmp"\n`,
      'storage.conf': `[storage]\ndriver = "overlay"\ngraphroot = "${folder}/graph"\nrunroot = "${folder}/run"\n`,
    });
    this.env = {
      SLUICE_CONTAINER_ENGINE: 'podman',
      CONTAINERS_CONF: join(folder, 'containers.conf'),
      CONTAINERS_STORAGE_CONF: join(folder, 'storage.conf'),
    };
  }

  run(...args) {
    const env = { PATH: process.env.PATH, HOME: this.folder, ...this.env };
    return execFileSync('podman', args, { env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  /** Returns the image's name. */
  image(name, programs) {
    const paths = ['/bin/sh', ...programs.map(pathOf)];
    if (programs.includes('git')) paths.push('/usr/bin/git-upload-pack');
    const libraries = spawnSync('ldd', paths, { encoding: 'utf8' }).stdout.match(/\/\S+(?= \(0x)/g);
    const archive = join(this.folder, `${name}.tar`);
    const toUsrBin = '--transform=s|.*/node$|usr/bin/node|';
    execFileSync('tar', ['-chf', archive, toUsrBin, ...new Set([...paths, ...libraries])], { stdio: 'pipe' });
    this.run('import', '--quiet', '--change=ENV=PATH=/usr/bin:/bin', archive, `localhost/${name}`);
    rmSync(archive);
    return `localhost/${name}`;
  }

  containers() {
    return this.run('ps', '--all', '--format={{.Names}}').split('\n').filter(Boolean);
  }

  remove() {
    this.run('rm', '--all', '--force');
    // The storage driver keeps its folder mounted.
    spawnSync('umount', [join(this.folder, 'graph/overlay')]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}
