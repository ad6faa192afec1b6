import { difference, isEqual } from 'es-toolkit';
import { expanded, look, realPathOf } from '../../infra/executors/sandbox/paths.js';
import { probeSandbox } from '../../infra/executors/sandbox/probe.js';
import { isWithin } from '../../infra/executors/sandbox/rules.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { forbidden, invalid, unavailable, type Refusal } from '../../protocol/refusal.js';
import type { SandboxSettings } from '../../protocol/settings/sandbox.js';
import { clip } from '../../protocol/text.js';
import type { BoardSettings } from './board.js';

interface Confinement {
  executor?: BoardSettings['executor'];
  settings: { sandbox?: SandboxSettings };
}

/** Whoever lets a board's commands out of the sandbox can read the owner's token, and so has every board. */
export function denyLoosening(actor: Actor, present: Confinement, next: Confinement): Refusal | undefined {
  if (!denyAdmin(actor, null)) return undefined;
  if (next.executor === 'host' && present.executor !== 'host')
    return forbidden('Only an admin of the whole server may move a board out of the sandbox.');
  // Even taking a path away can loosen it: a readable one may be guarding part of a writable one.
  return isEqual(next.settings.sandbox ?? {}, present.settings.sandbox ?? {})
    ? undefined
    : forbidden('Only an admin of the whole server may change what the sandbox shows.');
}

/** Nothing falls back to `host`: a person must name it. */
export async function denyExecutor(name: BoardSettings['executor'], home: string): Promise<Refusal | undefined> {
  if (name === 'container') return invalid('This version of Sluice has no container executor. Use sandbox or host.');
  const probe = name === 'sandbox' ? await probeSandbox(home) : undefined;
  if (!probe || probe.works) return undefined;
  return unavailable(
    `There is no working sandbox on this machine: ${clip(probe.cause, 500)}. ${probe.remedy}, ` +
      "or pass --executor host to run this board's agents and checks with all your user's rights.",
  );
}

/** Looks only at the paths that are new, so that one which has since been deleted blocks no other change. */
export function denySandboxPaths(home: string, next: SandboxSettings = {}, present: SandboxSettings = {}) {
  for (const key of ['readable', 'writable', 'hidden'] as const) {
    for (const path of difference(next[key] ?? [], present[key] ?? [])) {
      const fault = faultIn(path, key, home);
      if (fault) return invalid(`sandbox.${key}: ${JSON.stringify(clip(path, 200))} ${fault}.`);
    }
  }
  return undefined;
}

function faultIn(written: string, key: keyof SandboxSettings, home: string): string | undefined {
  const [path] = expanded([written]);
  if (!path || !/^[/~]\P{Cc}*$/u.test(written)) return 'must be a path that starts with / or ~/';
  if (!look(path) && written.includes('*')) return 'is a glob, and must name one file or folder';
  const real = realPathOf(path);
  const holds = (...folders: string[]) => expanded(folders).some((folder) => isWithin(realPathOf(folder), real));
  if (holds('/proc') || isWithin(real, '/proc') || real === '/dev') return 'would undo the sandbox';
  if (key === 'hidden') return holds('/bin/sh') ? 'holds the shell, without which nothing runs' : undefined;
  if (!look(path)) return "does not exist on the server's machine";
  if ([home, `${home}/postgres`].some((data) => isWithin(real, realPathOf(data)))) return "is in Sluice's data folder";
  if (holds('/tmp', '/run')) return "holds other programs' sockets. Name a folder inside it";
  return key === 'writable' && holds('~') ? 'holds the whole home folder. Name a folder inside it' : undefined;
}
