import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { noop, omitBy } from 'es-toolkit';
import { shellLine } from '../../protocol/shell-word.js';
import { tail } from '../../protocol/text.js';
import { Failure } from '../output.js';

/** ssh's own exit status. Any other is the command's. */
export const SSH_FAILED = 255;

/** These hold over the user's config. The rest of it, with its keys, users, ports and jump hosts, applies. */
const SETTINGS = {
  BatchMode: 'yes',
  StrictHostKeyChecking: 'yes',
  ConnectTimeout: 15,
  ServerAliveInterval: 5,
  ServerAliveCountMax: 3,
  // A shared connection would outlive the worker, and keep its ports forwarded.
  ControlPath: 'none',
  RemoteCommand: 'none',
  ClearAllForwardings: 'no',
  // A forward of the user's own may be in use by another session. Ours are checked one by one.
  ExitOnForwardFailure: 'no',
  // At this level it says which ports it was given.
  LogLevel: 'INFO',
};

/** Something that no further attempt would mend. */
export class Refused extends Failure {
  constructor(message: string) {
    super('unavailable', message);
  }
}

/** ssh may put a host's name in a ProxyCommand, and so before a shell. This also leaves out patterns. */
export const isHostName = (text: string) => /^(?!-)[\p{L}\p{N}_.@:%+/[\]-]+$/u.test(text);

/** The system's `ssh`, to one host. */
export class Ssh {
  private readonly configArgs: string[];

  constructor(
    readonly host: string,
    config?: string,
  ) {
    if (!isHostName(host))
      throw new Failure('invalid', `"${host}" is not a host's name, such as build-1 or USER@HOST.`);
    this.configArgs = config === undefined ? [] : ['-F', config];
  }

  start(command: string, args: string[] = [], signal?: AbortSignal): ChildProcessWithoutNullStreams {
    const settings = Object.entries(SETTINGS).map(([name, value]) => `-o${name}=${value}`);
    // A config's SendEnv could otherwise put the team's key in the far environment.
    const env = { ...omitBy(process.env, (_, name) => name.startsWith('SLUICE_')), SSH_ASKPASS_REQUIRE: 'never' };
    // Away from the terminal, Ctrl-C does not cut the line under a drain, and a jump host cannot ask for a password.
    const options = { env, detached: true, signal };
    const child = spawn('ssh', [...this.configArgs, '-T', ...settings, ...args, '--', this.host, command], options);
    // Its exit status says why it stopped reading.
    child.stdin.on('error', noop);
    return child;
  }

  /** Throws if ssh itself fails. */
  async run(command: string, input: string, signal: AbortSignal) {
    const child = this.start(command, [], signal);
    child.stdin.end(input);
    const [stdout, stderr, status] = await Promise.all([text(child.stdout), text(child.stderr), statusOf(child)]);
    if (status === SSH_FAILED) throw this.failure(stderr);
    return { stdout, stderr };
  }

  private failure(stderr: string): Failure {
    const { host } = this;
    const byHand = shellLine(['ssh', ...this.configArgs, host]);
    if (/HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/.test(stderr)) {
      const where = /Offending \S+ key in (\S+)/.exec(stderr)?.[1] ?? 'known_hosts';
      return new Refused(
        `The host key of ${host} is not the one that you trust, so another machine may be posing as it. If its owner confirms the change, delete the old key from ${where}, and accept the new one with: ${byHand}`,
      );
    }
    if (stderr.includes('Host key verification failed')) {
      return new Refused(`The host key of ${host} is not known. Check its fingerprint and accept it with: ${byHand}`);
    }
    const denial = /Permission denied \(.*\)|Too many authentication failures/.exec(stderr)?.[0];
    if (denial) {
      return new Refused(
        `${host} took none of your keys, and Sluice never gives a password: ${denial}. Put a key there with ssh-copy-id, or unlock yours with ssh-add, until this asks for nothing: ${byHand}`,
      );
    }
    return new Failure('unavailable', `Could not reach ${host}: ${tail(stderr.trim(), 500) || 'ssh was ended.'}`);
  }
}

export async function statusOf(ssh: ChildProcessWithoutNullStreams): Promise<number> {
  try {
    const [status] = (await once(ssh, 'close')) as [number | null];
    return status ?? SSH_FAILED;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    throw new Refused("There is no ssh on this machine's PATH. Install OpenSSH's client.");
  }
}
