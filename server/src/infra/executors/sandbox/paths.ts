import { lstatSync, readlinkSync, realpathSync, statSync, type Stats } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { Right, Rule } from './rules.js';

/** Undefined for a path that is absent, or that the server's user cannot reach. */
export function look(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const realPathOf = (path: string) => (look(path) ? realpathSync.native(path) : path);

/** Fills in a leading `~` or `$NAME`, and leaves out what is then not absolute, as when the variable is not set. */
export function expanded(paths: readonly string[] = [], env = process.env): string[] {
  return paths.flatMap((path) => {
    const [, name, rest = path] = /^(?:~|\$(\w+))(\/.*|)$/s.exec(path) ?? [];
    const start = name ? env[name] : rest === path ? '' : homedir();
    return (start || !name) && isAbsolute(`${start}${rest}`) ? [resolve(`${start}${rest}`)] : [];
  });
}

/** A rule for each of these paths that exists. */
export function rulesFor(right: Right, paths: readonly string[] = []): Rule[] {
  return paths.flatMap((named) => {
    const found = look(named);
    if (!found) return [];
    const path = realpathSync.native(named);
    return [{ path, right, isFolder: found.isDirectory(), links: path === named ? [] : linksOn(named) }];
  });
}

function linksOn(named: string): Rule['links'] {
  const names = named.split('/');
  let path = '/';
  for (const [index, name] of names.entries()) {
    const folder = path;
    path = join(folder, name);
    if (!lstatSync(path).isSymbolicLink()) continue;
    const target = readlinkSync(path);
    const onward = [...(isAbsolute(target) ? [] : [folder]), target, ...names.slice(index + 1)];
    return [{ path, target }, ...linksOn(onward.join('/'))];
  }
  return [];
}
