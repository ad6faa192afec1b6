import { lstat, readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { ResolvedTouch, Touch } from '../../protocol/permissions/act.js';

/** Links, and folders that do not exist yet. */
const MOST_STEPS = 100;
const LONGEST_PATH = 4096;

const orNothing = () => undefined;

/** Where a write to this path would land, whether or not anything is there yet. Undefined for a loop of links. */
export async function followLinks(path: string, budget = { steps: MOST_STEPS }): Promise<string | undefined> {
  const real = await realpath(path).catch(orNothing);
  if (real) return real;
  const parent = budget.steps-- > 0 && (await followLinks(dirname(path), budget));
  if (!parent) return undefined;
  const here = join(parent, basename(path));
  const target = await readlink(here).catch(orNothing);
  if (target === undefined) return here;
  return followLinks(isAbsolute(target) ? target : `${parent}/${target}`, budget);
}

export async function resolveTouch(touch: Touch): Promise<ResolvedTouch> {
  const { written } = touch;
  const path = written.length > LONGEST_PATH ? undefined : await destinationOf(touch);
  if (path === undefined) return { ...touch, path: '/', known: 'folder', exists: false };
  return { ...touch, path, exists: (await lstat(path).catch(orNothing)) !== undefined };
}

async function destinationOf({ kind, written, isByName }: Touch): Promise<string | undefined> {
  if (!isByName || kind !== 'edit' || written.endsWith('/')) return followLinks(written);
  const parent = await followLinks(dirname(written));
  return parent && join(parent, basename(written));
}
