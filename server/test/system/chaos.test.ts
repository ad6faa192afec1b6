import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { ROOT } from '../support/scratch.js';

const LIMIT_MS = 480_000;

// Nine blows are one of each kind but the freeze, which would add 22 seconds.
// Other tests share the machine, so this does not hold recovery to its usual 30 seconds.
test(
  'cards land through a short chaos run, and nothing is lost',
  async () => {
    const args = [join(ROOT, 'chaos/main.js'), '--seed', '1', '--cards', '8', '--kills', '9', '--patience', '90'];
    const run = spawn(process.execPath, args, { timeout: LIMIT_MS });
    const [stdout, stderr, [code]] = await Promise.all([text(run.stdout), text(run.stderr), once(run, 'close')]);

    expect(stdout + stderr).toMatch(/Passed: (\d+) of \1 cards landed through 9 blows/);
    expect(stdout).toMatch(/^server killed between a commit and its job +1 /m);
    expect(stdout).toMatch(/Uncommitted files at a blow: [1-9]/);
    expect(code).toBe(0);
  },
  LIMIT_MS + 10_000,
);
