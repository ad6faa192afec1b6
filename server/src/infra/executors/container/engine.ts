import { execFile } from 'node:child_process';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { attemptAsync, pickBy } from 'es-toolkit';
import which from 'which';
import { messageOf } from '../../../protocol/text.js';
import { setting } from '../../config/paths.js';
import { SandboxFault } from '../sandbox/enclosure.js';

const LIMIT_MS = 30_000;

/** How a client finds its engine. A board's variables never reach it, since they could point it at another. */
const CLIENT_VARIABLE = /^(PATH|HOME|USER|TMPDIR|DBUS_SESSION_BUS_ADDRESS|(XDG|DOCKER|CONTAINERS?)_\w+)$/;

/** The container itself failed, so how its command ended says nothing of the command. */
export class ContainerFault extends SandboxFault {
  override message = `the container failed (${this.reason})`;
}

export const removalOf = (container: string) => ['rm', '--force', '--volumes', container];

/** Podman or Docker, through its command line. */
export class Engine {
  readonly name: 'podman' | 'docker';
  readonly env = pickBy(process.env, (_, name) => CLIENT_VARIABLE.test(name));

  private constructor(readonly path: string) {
    this.name = basename(path).includes('podman') ? 'podman' : 'docker';
  }

  static find(): Engine {
    const chosen = setting('CONTAINER_ENGINE');
    const names = chosen ? [chosen] : ['podman', 'docker'];
    const [path] = names.flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
    if (!path) throw new ContainerFault(`no engine is installed: there is no ${names.join(' or ')} on PATH`);
    return new Engine(path);
  }

  /** Docker's client asks its daemon too, and fails if that is away. */
  static async answers(): Promise<boolean> {
    const [fault] = await attemptAsync(() => Engine.find().ask('version'));
    return fault === null;
  }

  async remove(container: string): Promise<void> {
    await this.ask(...removalOf(container)).catch((error: unknown) => {
      if (!/no such container/i.test(messageOf(error))) throw error;
    });
  }

  private ask(...args: string[]) {
    return promisify(execFile)(this.path, args, { env: this.env, timeout: LIMIT_MS, killSignal: 'SIGKILL' });
  }
}
