import { difference, isEqual } from 'es-toolkit';
import type { Config } from '../../infra/config/config.js';
import { probeContainer } from '../../infra/executors/container/probe.js';
import type { Executors } from '../../infra/executors/executors.js';
import { expanded, look, realPathOf } from '../../infra/executors/sandbox/paths.js';
import { probeSandbox } from '../../infra/executors/sandbox/probe.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { isWithin } from '../../protocol/path-containment.js';
import { forbidden, invalid, unavailable, type Refusal } from '../../protocol/refusal.js';
import type { ExecutorName, SandboxSettings } from '../../protocol/settings/sandbox.js';
import type { Settings } from '../../protocol/settings/settings.js';
import { clip } from '../../protocol/text.js';

interface Confinement {
  executor?: ExecutorName;
  settings: Pick<Settings, 'sandbox' | 'container'>;
}

/** Whoever lets a board's commands out of the sandbox can read the owner's token, and so has every board. */
export function denyLoosening(actor: Actor, present: Confinement, next: Confinement): Refusal | undefined {
  if (!denyAdmin(actor, null)) return undefined;
  if (next.executor === 'host' && present.executor !== 'host')
    return forbidden('Only an admin of the whole server may move a board out of the sandbox.');
  if (next.executor === 'sandbox' && present.executor === 'container')
    return forbidden('Only an admin of the whole server may move a board out of its container.');
  // The engine has other people's images, and an image's git is trusted with the mirror.
  if (!isEqual(next.settings.container ?? {}, present.settings.container ?? {}))
    return forbidden("Only an admin of the whole server may change a container's image or limits.");
  // Even taking a path away can loosen it: a readable one may be guarding part of a writable one.
  return isEqual(next.settings.sandbox ?? {}, present.settings.sandbox ?? {})
    ? undefined
    : forbidden('Only an admin of the whole server may change what the sandbox shows.');
}

/** A team's commands run on its workers, each of which says what works there. */
export async function denyBroken(
  { home, isAlone }: Config,
  executors: Executors,
  present: Confinement,
  next: Confinement,
) {
  if (!isAlone) return undefined;
  return (await denySandbox(next.executor, home)) ?? denyContainer(executors, present, next);
}

/** Nothing falls back to `host`: a person must name it. */
async function denySandbox(name: ExecutorName | undefined, home: string): Promise<Refusal | undefined> {
  const probe = name === 'sandbox' ? await probeSandbox(home) : undefined;
  if (!probe || probe.works) return undefined;
  return unavailable(
    `There is no working sandbox on this machine: ${clip(probe.cause, 500)}. ${probe.remedy}, ` +
      "or pass --executor host to run this board's agents and checks with all your user's rights.",
  );
}

export function denyImageless(present: Confinement, { executor = present.executor, settings }: Confinement) {
  if (executor !== 'container' || settings.container?.image) return undefined;
  return invalid(
    'The container executor needs an image with git and bash in it: set container.image, or pass --image.',
  );
}

/** Tries the container only when it is chosen or changed, so that a broken engine blocks no other change. */
async function denyContainer(executors: Executors, present: Confinement, next: Confinement) {
  const { container } = next.settings;
  const isNew = next.executor === 'container' || !isEqual(container, present.settings.container);
  if (!isNew || (next.executor ?? present.executor) !== 'container') return undefined;
  const probe = await probeContainer(executors, container);
  return probe.works ? undefined : unavailable(`The container does not work on this machine: ${probe.cause}`);
}

/** Looks only at the paths that are new, so that one which has since been deleted blocks no other change. */
export function denySandboxPaths(config: Config, next: SandboxSettings = {}, present: SandboxSettings = {}) {
  for (const key of ['readable', 'writable', 'hidden'] as const) {
    for (const path of difference(next[key] ?? [], present[key] ?? [])) {
      const fault = faultIn(path, key, config);
      if (fault) return invalid(`sandbox.${key}: ${JSON.stringify(clip(path, 200))} ${fault}.`);
    }
  }
  return undefined;
}

function faultIn(written: string, key: keyof SandboxSettings, { home, isAlone }: Config): string | undefined {
  const [path] = expanded([written]);
  if (!path || !/^[/~]\P{Cc}*$/u.test(written)) return 'must be a path that starts with / or ~/';
  if (!look(path) && written.includes('*')) return 'is a glob, and must name one file or folder';
  const real = realPathOf(path);
  const holds = (...folders: string[]) =>
    expanded(folders).some((folder) => isWithin({ path: realPathOf(folder), folder: real }));
  if (holds('/proc') || isWithin({ path: real, folder: '/proc' }) || real === '/dev') return 'would undo the sandbox';
  if (key === 'hidden') return holds('/bin/sh') ? 'holds the shell, without which nothing runs' : undefined;
  if (isAlone && !look(path)) return "does not exist on the server's machine";
  if ([home, `${home}/postgres`].some((data) => isWithin({ path: real, folder: realPathOf(data) })))
    return "is in Sluice's data folder";
  if (holds('/tmp', '/run')) return "holds other programs' sockets. Name a folder inside it";
  return key === 'writable' && holds('~') ? 'holds the whole home folder. Name a folder inside it' : undefined;
}
