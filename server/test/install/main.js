// `npm run test:install`. It runs under Node's own runner, so that no run of Jest includes it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { Installed, NODES, Release, USERS } from './installs.js';
import { USES } from './uses.js';

const INSTALLS = [
  { from: 'the tarball', flags: [], place: 'project', node: 20, user: 'root' },
  {
    ...{ from: 'the tarball', flags: ['--global', '--ignore-scripts'], place: 'my tools', node: 24, user: 'nobody' },
    ...{ isReadOnly: true, hidesPostgres: true },
  },
  { from: 'git', flags: [], place: 'my project', node: 20, user: 'nobody' },
  { from: 'git', flags: ['--global'], place: 'tools', node: 24, user: 'root' },
];

assert(process.getuid() === 0, 'Run this as root, so that it can also be an ordinary user.');
assert(NODES[24] && process.version.startsWith('v20.'), 'Run this on Node 20, with SLUICE_TEST_NODE24 set.');

describe('Sluice', { concurrency: true }, () => {
  const release = new Release();
  before(() => release.pack());
  after(() => rmSync(release.folder, { recursive: true }));

  test('packs nothing that names the folder where it was built', () => {
    const contents = execFileSync('tar', ['-xzOf', release.tarball], { maxBuffer: Infinity });
    assert(contents.includes('done is proven') && !contents.includes(release.folder));
  });

  for (const how of INSTALLS)
    test(`installs from ${[how.from, ...how.flags].join(' ')} as ${how.user} on Node ${how.node}`, async (t) => {
      const { folder, command } = await release.install(how);
      const step = (name, run) => t.test(name, { timeout: 600_000 }, run);

      for (const node of Object.keys(NODES))
        for (const user of Object.keys(USERS))
          await step(`the demo reaches Done as ${user} on Node ${node}`, async (t) => {
            const sluice = new Installed(command, { ...how, node, user });
            t.after(() => sluice.remove());
            const { code, stdout, stderr } = await sluice.cli('up', '--port', '0', '--demo', '--exit-when-done');
            assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
            assert.match(stdout, /All 3 cards are Done/);
            if (how.hidesPostgres) assert(existsSync(join(sluice.home, 'postgres/packaged')));
          });

      const sluice = new Installed(command, how);
      t.after(() => sluice.remove());
      await sluice.up();
      for (const [name, use] of Object.entries(USES)) await step(name, (t) => use({ sluice, folder, ...how }, t));
    });
});
