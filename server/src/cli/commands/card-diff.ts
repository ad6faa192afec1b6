import type { PatchView } from '../../app/review/diff.reader.js';
import type { ChangesView, FileView } from '../../app/review/file-list.js';
import { spelledOut } from '../../protocol/diff.js';
import { short } from '../../protocol/text.js';
import { query } from '../client.js';
import { output, table } from '../output.js';

const PATHS_AT_ONCE = 50;

const CHANGES = `query ($id: String!, $commit: String, $since: String) {
  result: changes(cardId: $id, commit: $commit, since: $since) { commit base since fileCount added deleted
    files { path oldPath status kind oldMode newMode added deleted outsidePlan reason } } }`;

const PATCHES = `query ($id: String!, $commit: String, $since: String, $paths: [String!]!) {
  result: patches(cardId: $id, commit: $commit, since: $since, paths: $paths) {
    path leftOut hunks { oldStart oldLines newStart newLines text } } }`;

export async function showDiff(id: string, options: { commit?: string; since?: string; stat?: boolean }) {
  const changes = await query<ChangesView | null>(CHANGES, { id, commit: options.commit, since: options.since });
  if (!changes) {
    output.result(null, 'The card has no branch yet. It gets one when work on it starts.');
    return;
  }
  const { commit, since, files, fileCount, added, deleted } = changes;
  const total = `${short(commit)} changes ${fileCount} file${fileCount === 1 ? '' : 's'}: +${added} -${deleted}`;
  if (fileCount > files.length) output.note(`Only the first ${files.length} of ${fileCount} files are shown.`);
  if (options.stat || fileCount === 0) {
    const rows = files.map((file) => [file.status, `+${file.added}`, `-${file.deleted}`, spelledOut(file.path)]);
    output.result(changes, `${table(rows)}\n${total}`.trim());
    return;
  }

  const patches = await patchesOf({ id, commit, since }, files);
  const patched = files.map((file) => ({ ...file, leftOut: null, hunks: [], ...patches.get(file.path) }));
  const lines = patched.flatMap((file) => [...headingOf(file), ...bodyOf(file)]);
  output.result({ ...changes, files: patched }, lines.map(spelledOut).join('\n'));
}

async function patchesOf(asked: object, files: FileView[]) {
  const patches = new Map<string, PatchView>();
  const paths = files.filter(({ kind }) => kind !== 'binary').map(({ path }) => path);
  for (let at = 0; at < paths.length;) {
    const some = await query<PatchView[]>(PATCHES, { ...asked, paths: paths.slice(at, at + PATHS_AT_ONCE) });
    for (const patch of some) patches.set(patch.path, patch);
    at += some.length;
  }
  return patches;
}

function headingOf({ path, oldPath, oldMode, newMode }: FileView): string[] {
  const lines = [`diff --git a/${oldPath ?? path} b/${path}`];
  if (!oldMode) lines.push(`new file mode ${newMode}`);
  else if (!newMode) lines.push(`deleted file mode ${oldMode}`);
  else if (oldMode !== newMode) lines.push(`old mode ${oldMode}`, `new mode ${newMode}`);
  return oldPath === null ? lines : [...lines, `rename from ${oldPath}`, `rename to ${path}`];
}

function bodyOf({ path, oldPath, oldMode, newMode, kind, leftOut, hunks }: FileView & Omit<PatchView, 'length'>) {
  const [before, after] = [oldMode ? `a/${oldPath ?? path}` : '/dev/null', newMode ? `b/${path}` : '/dev/null'];
  if (kind === 'binary') return [`Binary files ${before} and ${after} differ`];
  if (hunks.length === 0) return leftOut ? [`Not shown. ${leftOut}`] : [];
  const range = (start: number, count: number) => `${count === 0 ? start - 1 : start},${count}`;
  return [
    `--- ${before}`,
    `+++ ${after}`,
    ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, text }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...text.split('\n'),
    ]),
  ];
}
