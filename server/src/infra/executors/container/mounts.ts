import { dirname } from 'node:path';
import { uniqBy } from 'es-toolkit';
import { isWithin } from '../../../protocol/path-containment.js';
import { realPathOf } from '../sandbox/paths.js';
import { inOrder, isShown, ruleAt, type Rule } from '../sandbox/rules.js';

/** With no `source`, it is an empty folder in memory. */
export interface Mount {
  target: string;
  source?: string;
  isReadOnly?: boolean;
}

/** The mounts that give a container what the rules show, at the paths that it has on the machine. */
export function mountsFor(rules: readonly Rule[]): Mount[] {
  const ordered = inOrder(rules);
  const real = ordered.flatMap((rule, index) => mountOf(rule, ruleAt(rule.path, ordered.slice(0, index))));
  // An engine cannot make a symbolic link, so what lies behind one is mounted under that name as well.
  const links = uniqBy(
    ordered.flatMap((rule) => (rule.right === 'hide' ? [] : rule.links)),
    ({ path }) => path,
  ).filter(({ path }) => !isShown(ruleAt(path, ordered)));
  const aliases = links.flatMap(({ path }) => {
    const behind = realPathOf(path);
    const mounts = real.filter(({ target }) => isWithin({ path: target, folder: behind }));
    return mounts.map((mount) => ({ ...mount, target: path + mount.target.slice(behind.length) }));
  });
  // One inside another changes no right, but must be there.
  const privates = rules.filter(({ path, right }) => right === 'private' && ruleAt(path, ordered)?.right === right);
  const mounts: Mount[] = [...real, ...aliases, ...privates.map(({ path }) => ({ target: path }))];
  const between = mounts.flatMap(({ target }) => foldersBetween(target, mounts)).map((target) => ({ target }));
  return uniqBy([...mounts, ...between], ({ target }) => target);
}

function mountOf({ path: target, right, isFolder }: Rule, outer?: Rule): Mount[] {
  if (right === 'read' || right === 'write') return [{ target, source: target, isReadOnly: right === 'read' }];
  if (right === 'hide' && !isShown(outer)) return [];
  return [isFolder ? { target } : { target, source: '/dev/null', isReadOnly: true }];
}

/** The engine would make these as root, and an agent could then not write beside its state, as in `~/.local`. */
function foldersBetween(target: string, mounts: readonly Mount[]): string[] {
  const folders = [];
  for (let folder = dirname(target); folder !== '/'; folder = dirname(folder)) {
    const outer = mounts.find((mount) => mount.target === folder);
    if (outer) return outer.source ? [] : folders;
    folders.push(folder);
  }
  return [];
}
