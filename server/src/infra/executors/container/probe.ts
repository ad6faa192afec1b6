import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CONTAINER_LIMITS, type ContainerSettings } from '../../../protocol/settings/container.js';
import { messageOf } from '../../../protocol/text.js';
import type { Executors } from '../executors.js';
import { SandboxFault } from '../sandbox/enclosure.js';
import { Engine } from './engine.js';

export type ContainerProbe = { works: true; name: string; isLimited: boolean } | { works: false; cause: string };

/** An engine that lacks the cgroups for a limit may only warn of it. */
const TRIAL = `git init --quiet || exit; cd /sys/fs/cgroup
read -r limit <memory.max || read -r limit <memory/memory.limit_in_bytes; echo "$limit"`;

/** Really starts the image, and has its git write to a folder of this machine. */
export async function probeContainer(executors: Executors, container: ContainerSettings = {}): Promise<ContainerProbe> {
  const cwd = mkdtempSync(join(tmpdir(), 'sluice-probe-'));
  try {
    const executor = executors.get('container', { writable: [cwd] }, { container });
    const limit = await executor.read({ command: 'bash', args: ['-c', TRIAL], cwd, env: {} });
    const isLimited = Number(limit) === (container.memory_mb ?? CONTAINER_LIMITS.memory_mb) * 2 ** 20;
    return { works: true, name: Engine.find().name, isLimited };
  } catch (error) {
    return { works: false, cause: error instanceof SandboxFault ? error.reason : messageOf(error) };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
