import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { rm, truncate } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { once } from 'es-toolkit';
import { CONTAINER_LIMITS, type ContainerSettings } from '../../../protocol/settings/container.js';
import { tail } from '../../../protocol/text.js';
import { faultLog } from '../../fault-log.js';
import { NeverEntered, type Launch } from '../contained-process.js';
import { withoutLocal } from '../environment.js';
import type { Enclosure } from '../sandbox/enclosure.js';
import { realPathOf } from '../sandbox/paths.js';
import { inOrder, isShown, ruleAt, type Rule } from '../sandbox/rules.js';
import { ContainerFault, Engine, removalOf } from './engine.js';
import { mountsFor } from './mounts.js';
import { runOptions } from './run-options.js';
import { ENTRY, Slip, SLIP_INSIDE, type Report } from './slip.js';

const START_LIMIT_MS = 60_000;
const POLL_MS = 20;

/** Gives each command a container of its own. One that may still exist has a slip of its name in the data folder. */
export class Containers {
  private readonly folder: string;

  constructor(home: string) {
    this.folder = join(home, 'containers');
  }

  around(asked: Launch, rules: readonly Rule[], settings: ContainerSettings, isOnline: boolean): Enclosure {
    const { image } = settings;
    if (!image) throw new ContainerFault('the board has no container.image');
    const engine = Engine.find();
    const name = `sluice-${randomUUID()}`;
    const command = commandInside(asked.command, rules);
    const mounts = [...mountsFor(rules), { source: join(this.folder, name), target: SLIP_INSIDE }];
    const user = { uid: process.getuid?.() ?? 0, gid: process.getgid?.() ?? 0 };
    const { cwd, isInTerminal } = asked;
    const options = runOptions({ engine: engine.name, name, settings, mounts, cwd, isOnline, isInTerminal, user });
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const slip = new Slip(join(this.folder, name), withoutLocal(asked.env));

    let last: { report?: Report } | undefined;
    const finish = once(async (code: number | null, printed?: string): Promise<Error | undefined> => {
      const { report } = (last = { report: slip.read() });
      slip.close();
      // The engine removes it by itself, but not if its client was killed or lost touch with it.
      await this.remove(name, code === 0 && report === 'passed' ? undefined : engine);
      if (!report) return printed ? new ContainerFault(engineTrouble(printed, engine, image)) : new NeverEntered();
      const trouble = troubles(settings, command, code)[report];
      return trouble === undefined ? undefined : new ContainerFault(trouble);
    });
    const entered = async () => {
      const began = Date.now();
      while (Date.now() - began < START_LIMIT_MS) {
        const report = last ? last.report : slip.read();
        if (report ?? last) return report !== undefined && report !== 'no-git' && report !== 'no-command';
        await delay(POLL_MS);
      }
      return false;
    };

    const args = ['run', ...options, '--entrypoint=bash', image, '--norc', '-c', ENTRY, 'bash', command, ...asked.args];
    const container = { entered, finish, removal: removalOf(name) };
    const launch = { command: engine.path, args, cwd: '/', env: engine.env, container };
    return { launch, release: () => void finish(null) };
  }

  /** Removes those that an earlier server on this data folder left. With none, it needs no engine. */
  async removeLeftovers(): Promise<void> {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    if (names.length === 0) return;
    const engine = Engine.find();
    await Promise.all(names.map((name) => this.remove(name, engine)));
  }

  /** If the engine fails, the slip stays for the next start, but not the secrets that it may still hold. */
  private async remove(name: string, engine?: Engine): Promise<void> {
    const slip = join(this.folder, name);
    try {
      await engine?.remove(name);
      await rm(slip, { force: true });
    } catch (error) {
      faultLog('containers')(error);
      await truncate(slip).catch(faultLog('containers'));
    }
  }
}

/** A program of the machine's that is not mounted is looked for in the image, by its name. */
function commandInside(command: string, rules: readonly Rule[]): string {
  if (!isAbsolute(command)) return command;
  const ordered = inOrder(rules);
  const isMounted = (path: string) => isShown(ruleAt(path, ordered));
  if (!isMounted(realPathOf(command))) return basename(command);
  return isMounted(command) ? command : realPathOf(command);
}

/** `code` is the client's, and null if Sluice has killed it. */
function troubles(settings: ContainerSettings, command: string, code: number | null): Partial<Record<Report, string>> {
  const { image, memory_mb: memory, processes } = { ...CONTAINER_LIMITS, ...settings };
  return {
    'no-git': `the image ${image} has no git`,
    'no-command': `the image ${image} has no ${command}`,
    'no-memory': `it ran out of memory: container.memory_mb is ${memory}`,
    'no-processes': `it ran out of processes: container.processes is ${processes}`,
    running: code === null ? undefined : 'it was killed, perhaps for a lack of memory, or its engine stopped',
    passed: code ? `its command passed, but its engine exited with ${code}` : undefined,
    // Docker's client does this on the socket of Podman 4.3.
    failed: code === 0 ? 'its command failed, but its engine exited with 0' : undefined,
  };
}

function engineTrouble(printed: string, { name }: Engine, image: string): string {
  if (/image not known|no such image/i.test(printed))
    return `the image ${image} is not on this machine. Get it with: ${name} pull ${image}`;
  return /bash\W+ ?(executable file )?not found/.test(printed) ? `the image ${image} has no bash` : tail(printed, 1000);
}
