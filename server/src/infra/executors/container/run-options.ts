import { availableParallelism } from 'node:os';
import { CONTAINER_LIMITS, type ContainerSettings } from '../../../protocol/settings/container.js';
import type { Mount } from './mounts.js';

const CONFINEMENT = [
  ...['--read-only', '--cap-drop=ALL', '--security-opt=no-new-privileges'],
  // SELinux would otherwise need the user's own folders relabelled.
  '--security-opt=label=disable',
];

/** A pull would count against a check's time, and a log would keep what agents say. */
const LIFE = ['--rm', '--interactive', '--pull=never', '--stop-timeout=0', '--log-driver=none', '--no-healthcheck'];

/** The usual keys to detach begin with Ctrl-P, which a shell needs, and Docker cannot be given none. */
const TERMINAL = ['--tty', '--detach-keys=ctrl-^,ctrl-],ctrl-^,ctrl-]'];

export interface Plan {
  engine: 'podman' | 'docker';
  name: string;
  settings: ContainerSettings;
  mounts: readonly Mount[];
  cwd: string;
  /** It then shares the machine's network, as the sandbox does, and so reaches MCP on loopback. */
  isOnline: boolean;
  isInTerminal?: boolean;
  user: { uid: number; gid: number };
}

/** The options of `podman run` and `docker run`. */
export function runOptions({ engine, name, settings, mounts, cwd, isOnline, isInTerminal, user }: Plan): string[] {
  const { cpus, memory_mb: memory, processes } = { ...CONTAINER_LIMITS, ...settings };
  const isPodman = engine === 'podman';
  return [
    `--name=${name}`,
    ...LIFE,
    ...(isInTerminal ? TERMINAL : []),
    ...CONFINEMENT,
    `--user=${user.uid}:${user.gid}`,
    ...(isPodman && user.uid !== 0 ? ['--userns=keep-id'] : []),
    `--network=${isOnline ? 'host' : 'none'}`,
    // Docker refuses more processors than there are.
    `--cpus=${Math.min(cpus, availableParallelism())}`,
    ...[`--memory=${memory}m`, `--memory-swap=${memory}m`, `--pids-limit=${processes}`],
    ...mounts.map((mount) => mountOption(mount, isPodman)),
    `--workdir=${cwd}`,
  ];
}

function mountOption({ target, source, isReadOnly }: Mount, isPodman: boolean): string {
  // Podman would fill it with what it is there to hide.
  if (!source) return `--tmpfs=${target}:rw,exec,mode=1777${isPodman ? ',notmpcopyup' : ''}`;
  const fields = ['type=bind', `source=${source}`, `target=${target}`, ...(isReadOnly ? ['readonly'] : [])];
  return `--mount=${fields.map(csv).join(',')}`;
}

const csv = (field: string) => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field);
