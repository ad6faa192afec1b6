import { isWithin } from '../../../protocol/path-containment.js';

/** `private` is an empty folder whose content goes when the command ends. */
export type Right = 'read' | 'write' | 'private' | 'hide';

/** What a sandbox may do at a real path and below it, as far as no deeper rule says otherwise. */
export interface Rule {
  path: string;
  right: Right;
  isFolder: boolean;
  /** The symbolic links through which the path was named. A command will name it the same way. */
  links: readonly { path: string; target: string }[];
}

export const isShown = (rule?: Rule) => rule?.right === 'read' || rule?.right === 'write';

/** The rule that holds at a path, among rules that are in order. With none, the path is not there. */
export const ruleAt = (path: string, ordered: readonly Rule[]) =>
  ordered.findLast((rule) => isWithin({ path, folder: rule.path }));

/** Puts outer rules before inner ones, and drops those that change nothing. Of two for one path, the later holds. */
export function inOrder(rules: readonly Rule[]): Rule[] {
  const distinct = [...new Map(rules.map((rule) => [rule.path, rule])).values()];
  const shown = distinct.filter(isShown);
  const ordered: Rule[] = [];
  for (const rule of distinct.sort((one, other) => one.path.length - other.path.length)) {
    const outer = ruleAt(rule.path, ordered);
    if (rule.right === outer?.right) continue;
    if (rule.right === 'hide' && !isShown(outer) && !shown.some(({ path }) => isWithin({ path, folder: rule.path })))
      continue;
    if (outer?.right === 'write') ordered.push(...foldersBetween(outer, rule));
    ordered.push(rule);
  }
  return ordered;
}

/** A folder with a rule of its own cannot be renamed, which would take the inner path out from under its rule. */
function foldersBetween(outer: Rule, inner: Rule): Rule[] {
  const ends = [...inner.path.matchAll(/\//g)].map(({ index }) => index).filter((end) => end > outer.path.length);
  return ends.map((end) => ({ ...outer, path: inner.path.slice(0, end), links: [] }));
}

export const outside = (rules: readonly Rule[], folders: readonly Rule[]) =>
  rules.filter(({ path }) => !folders.some((folder) => isWithin({ path, folder: folder.path })));

/**
 * A link in a writable folder may have been pointed anywhere by an earlier command. It is followed only for reading, and
 * only to a place that neither holds nor lies in a hidden one, which is enough for settings kept among a user's dotfiles.
 */
export function withoutRedirected(rules: readonly Rule[]): Rule[] {
  const writable = rules.filter(({ right }) => right === 'write');
  const isLoose = (link: { path: string }) =>
    writable.some((folder) => isWithin({ path: link.path, folder: folder.path }));
  const isHarmless = ({ path, right }: Rule) =>
    right === 'read' &&
    rules.every((other) => isShown(other) || !isWithin({ path: other.path, folder: path })) &&
    rules.every((other) => other.right !== 'hide' || !isWithin({ path, folder: other.path }));
  return rules.filter((rule) => !isShown(rule) || !rule.links.some(isLoose) || isHarmless(rule));
}
