import type { GraphView } from '../../app/graph/graph.reader.js';
import type { PatchView } from '../../app/review/diff.reader.js';
import type { ChangesView, FileView } from '../../app/review/file-list.js';
import { spelledOut } from '../../protocol/diff.js';
import { counted, short } from '../../protocol/text.js';
import { query } from '../client.js';
import { output, table } from '../output.js';

const PATHS_AT_ONCE = 50;

const CHANGES = `query ($id: String!, $commit: String, $since: String) {
  result: changes(cardId: $id, commit: $commit, since: $since) { commit base since fileCount added deleted
    files { path oldPath status kind oldMode newMode added deleted outsidePlan reason } } }`;

const PATCHES = `query ($id: String!, $commit: String, $since: String, $paths: [String!]!) {
  result: patches(cardId: $id, commit: $commit, since: $since, paths: $paths) {
    path leftOut hunks { oldStart oldLines newStart newLines text } } }`;

const PARTS = 'query ($id: String!) { result: cardGraph(cardId: $id) { parts { id repository } } }';
const SUB_CARDS = 'query ($id: String!) { result: card(cardId: $id) { subCards } }';

interface Options {
  commit?: string;
  since?: string;
  stat?: boolean;
}

/** A card that spans repositories has a group for each. */
export async function showDiff(id: string, options: Options) {
  const { subCards } = await query<{ subCards: string[] }>(SUB_CARDS, { id });
  const { parts } = subCards.length > 0 ? await query<GraphView>(PARTS, { id }) : { parts: [] };
  if (parts.length === 0 || options.commit || options.since) {
    const { value, text } = await diffOf(id, options);
    output.result(value, text);
    return;
  }
  const groups = await Promise.all(parts.map(async (part) => ({ part, ...(await diffOf(part.id, options)) })));
  output.result(
    { parts: groups.map(({ part, value }) => ({ ...part, changes: value })) },
    groups.map(({ part, text }) => `# ${part.repository}: ${part.id}\n${text}`).join('\n\n'),
  );
}

export async function diffOf(id: string, options: Options): Promise<{ value: ChangesView | null; text: string }> {
  const changes = await query<ChangesView | null>(CHANGES, { id, commit: options.commit, since: options.since });
  if (!changes) return { value: null, text: 'The card has no branch yet. It gets one when work on it starts.' };
  const { commit, since, files, fileCount, added, deleted } = changes;
  const total = `${short(commit)} changes ${counted(fileCount, 'file')}: +${added} -${deleted}`;
  if (fileCount > files.length) output.note(`Only the first ${files.length} of ${fileCount} files are shown.`);
  if (options.stat || fileCount === 0) {
    const rows = files.map((file) => [file.status, `+${file.added}`, `-${file.deleted}`, spelledOut(file.path)]);
    return { value: changes, text: `${table(rows)}\n${total}`.trim() };
  }

  const patches = await patchesOf({ id, commit, since }, files);
  const patched = files.map((file) => ({ ...file, leftOut: null, hunks: [], ...patches.get(file.path) }));
  const lines = patched.flatMap((file) => [...headingOf(file), ...bodyOf(file)]);
  return { value: { ...changes, files: patched }, text: lines.map(spelledOut).join('\n') };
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
