import { randomUUID } from 'node:crypto';
import { readdirSync, readlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { attempt } from 'es-toolkit';
import { Executor } from '../../src/infra/executors/executor.js';

// Node refuses these at once, and not by an event as it does a missing program.
const WITH_NUL = 'a\0b';
const TOO_LONG = 'a'.repeat(4_000_000);

test.each([
  ['holds a NUL', WITH_NUL],
  ['is too long', TOO_LONG],
])('a command that %s gives its sandbox back', async (_, word) => {
  let held = 0;
  const executor = new Executor(randomUUID, (launch) => {
    held++;
    return { launch, release: () => held-- };
  });

  await expect(executor.start({ command: 'echo', args: [word], cwd: tmpdir(), env: {} })).rejects.toThrow();
  expect(held).toBe(0);
});

/** A pipe that waits to be used is open at both ends. */
function halfOpenPipes(): string[] {
  const open = readdirSync('/proc/self/fd').map((fd) => attempt(() => readlinkSync(`/proc/self/fd/${fd}`))[1] ?? '');
  return open.filter((path) => path.includes('sluice-pipes-') && open.indexOf(path) === open.lastIndexOf(path));
}

(process.platform === 'linux' ? test : test.skip)('a check that cannot start leaves no pipe open', async () => {
  const { shell } = new Executor(randomUUID).place(tmpdir(), {});
  const before = halfOpenPipes();

  await expect(shell(TOO_LONG, { stop: new AbortController().signal, onOutput: () => {} })).rejects.toThrow();
  expect(before).toEqual(expect.arrayContaining(halfOpenPipes()));
});
