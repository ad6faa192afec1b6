import { placeOf, type Aside } from './asides';
import { stretchOf, type Line, type Pair } from './lines';
import { groupBy } from './group-by';
import type { ChangedFile, Patch } from './review.operations';

/** Unchanged lines that are not shown. `shift` turns their new numbers into their old ones. */
export interface Gap {
  from: number;
  count: number;
  shift: number;
  isFirst: boolean;
  isLast: boolean;
}

type FileRow =
  | { kind: 'heading'; isFolded: boolean; remarks: number }
  | { kind: 'unloaded' | 'reason' | 'space' }
  | { kind: 'notice'; text: string }
  | { kind: 'gap'; gap: Gap }
  | { kind: 'line'; line: Line }
  | { kind: 'pair'; pair: Pair };

/** The whole page is one flat list, so that only what is on the screen is drawn. */
export type Row = { key: string } & (
  | { kind: 'overview'; file?: undefined }
  | (Aside & { file?: ChangedFile; isOnLine: boolean })
  | (FileRow & { file: ChangedFile })
);

export interface Contents {
  files: ChangedFile[];
  patches: ReadonlyMap<string, Patch>;
  asides: Aside[];
  isFolded: (path: string) => boolean;
  isSplit: boolean;
}

function rowOf(aside: Aside, isOnLine: boolean, file?: ChangedFile): Row {
  return { ...aside, key: `${aside.kind} ${placeOf(aside).id}`, file, isOnLine };
}

export function rowsOf(contents: Contents): Row[] {
  const paths = new Set(contents.files.map(({ path }) => path));
  const byPath = groupBy(contents.asides, (aside) => {
    const { path } = placeOf(aside);
    return path !== null && paths.has(path) ? path : '';
  });
  const rows: Row[] = [
    { kind: 'overview', key: 'overview' },
    ...(byPath.get('') ?? []).map((one) => rowOf(one, false)),
  ];
  for (const [index, file] of contents.files.entries()) {
    for (const row of rowsOfFile(contents, file, String(index), byPath.get(file.path) ?? [])) rows.push(row);
  }
  return rows;
}

function rowsOfFile({ patches, isFolded, isSplit }: Contents, file: ChangedFile, id: string, asides: Aside[]): Row[] {
  const own = (row: FileRow): Row => ({ ...row, file, key: `${id} ${row.kind}` });
  const heading = own({ kind: 'heading', isFolded: isFolded(file.path), remarks: asides.length });
  if (isFolded(file.path)) return [heading];

  const top = [heading, ...(file.outsidePlan ? [own({ kind: 'reason' })] : [])];
  const patch = patches.get(file.path);
  if (!patch && file.kind !== 'binary') return [...top, own({ kind: 'unloaded' }), own({ kind: 'space' })];

  const waiting = groupBy(asides, (aside) => {
    const { isPlaced, side, line } = placeOf(aside);
    return isPlaced ? `${side}${line}` : '';
  });
  const body = patch ? bodyOf(file, id, patch, isSplit, waiting) : [own({ kind: 'unloaded' })];
  if (patch?.hunks.length === 0) body.push(own({ kind: 'notice', text: whyEmpty(file, patch) }));
  const strays = [...waiting.values()].flat().map((aside) => rowOf(aside, false, file));
  return top.concat(strays, body, own({ kind: 'space' }));
}

function whyEmpty({ status }: ChangedFile, { leftOut }: Patch): string {
  if (leftOut) return `Not shown. ${leftOut} Read it on the card's branch.`;
  return status === 'added' || status === 'deleted' ? 'The file is empty.' : 'Its content is the same.';
}

/** Takes from `waiting` whatever finds its line. */
function bodyOf(file: ChangedFile, id: string, patch: Patch, isSplit: boolean, waiting: Map<string, Aside[]>): Row[] {
  const rows: Row[] = [];
  function addAsides(old: Line | undefined, now: Line | undefined) {
    if (waiting.size === 0) return;
    for (const spot of [`old${old?.old}`, `new${now?.new}`]) {
      for (const aside of waiting.get(spot) ?? []) rows.push(rowOf(aside, true, file));
      waiting.delete(spot);
    }
  }
  const next = { from: 1, shift: 0 };
  function addGap(until: number, isLast: boolean) {
    const gap = { ...next, count: until - next.from, isFirst: next.from === 1, isLast };
    if (gap.count > 0) rows.push({ kind: 'gap', key: `${id} gap ${gap.from}`, file, gap });
  }

  for (const hunk of patch.hunks) {
    addGap(hunk.newStart, false);
    const { lines, pairs } = stretchOf(hunk);
    for (const pair of isSplit ? pairs : []) {
      rows.push({ kind: 'pair', key: `${id} ${pair[0]?.old ?? ''} ${pair[1]?.new ?? ''}`, file, pair });
      addAsides(...pair);
    }
    for (const line of isSplit ? [] : lines) {
      rows.push({ kind: 'line', key: `${id} ${line.old ?? ''} ${line.new ?? ''}`, file, line });
      addAsides(line, line);
    }
    next.from = hunk.newStart + hunk.newLines;
    next.shift = hunk.oldStart + hunk.oldLines - next.from;
  }
  addGap(patch.length + 1, true);
  return rows;
}
