import { structuredPatch } from 'diff';
import { union } from 'es-toolkit';
import { toYaml } from '../../protocol/documents/yaml.js';

/** Lines added and removed. The search costs the square of this, and past it a section counts as rewritten. */
const MOST_EDITS = 1000;

const linesOf = (section: unknown) => (section === undefined ? [] : toYaml(section).trimEnd().split('\n'));

/** The sections that differ between two revisions, each as the hunks of a unified diff of its YAML. */
export const changesBetween = (from: Record<string, unknown>, to: Record<string, unknown>) =>
  union(Object.keys(from), Object.keys(to))
    .map((section) => ({ section, hunks: hunksBetween(linesOf(from[section]), linesOf(to[section])) }))
    .filter(({ hunks }) => hunks.length > 0);

function hunksBetween(before: string[], after: string[]) {
  const textOf = (lines: string[]) => lines.map((line) => `${line}\n`).join('');
  const options = { context: 2, maxEditLength: MOST_EDITS };
  const rewritten = () => ({
    ...{ oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length },
    lines: [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)],
  });
  const hunks = structuredPatch('', '', textOf(before), textOf(after), '', '', options)?.hunks ?? [rewritten()];
  return hunks.map(({ lines, ...place }) => ({ ...place, text: lines.join('\n') }));
}
