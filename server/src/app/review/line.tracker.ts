import { LRUCache } from 'lru-cache';
import type { Diffs } from '../../infra/git/diffs.js';
import { follow, type Hunk, type Side } from '../../protocol/diff.js';
import type { Comparison } from './comparisons.js';
import { isSmall } from './contents.js';

/** A line, as it was when somebody remarked on it. */
export interface Anchor {
  path: string;
  side: Side;
  line: number;
  blob: string | undefined;
}

export interface Whereabouts {
  path: string;
  side: Side;
  line: number;
  /** Whether `line` counts in a file of this diff. If not, it is the line as it was. */
  isPlaced: boolean;
  outdated: boolean;
}

/** Follows a line from the commit on which it was remarked to the diff on the screen. */
export class LineTracker {
  /** Null if the two cannot be compared: one is too large, or is a submodule's commit. */
  private readonly edits = new LRUCache<string, { hunks: Hunk[] | null }>({
    maxSize: 100_000,
    sizeCalculation: ({ hunks }) => Math.min((hunks?.length ?? 0) + 10, 50_000),
  });

  async find({ files, whole, diffs, board, commit }: Comparison, anchor: Anchor): Promise<Whereabouts> {
    const [shown, changed] = [files, whole].map(
      (list) => list.find(({ path }) => path === anchor.path) ?? list.find(({ oldPath }) => oldPath === anchor.path),
    );
    const file = shown ?? changed;
    const present = file ? file.new?.id : await blobAt(board, commit, anchor.path);
    const now = await this.follow(diffs, anchor, present);
    // A remark on a removed line holds for as long as the line stays removed.
    const outdated = (now?.isSame ?? false) === (anchor.side === 'old');
    const unplaced = {
      path: file?.path ?? anchor.path,
      side: anchor.side,
      line: anchor.line,
      isPlaced: false,
      outdated,
    };
    if (!shown) return unplaced;

    const before = now?.isSame ? undefined : await this.follow(diffs, anchor, shown.old?.id);
    if (before?.isSame) return { ...unplaced, side: 'old', line: before.line, isPlaced: true };
    return now ? { ...unplaced, side: 'new', line: now.line, isPlaced: true } : unplaced;
  }

  private async follow(diffs: Diffs, { blob, line }: Anchor, to: string | undefined) {
    if (blob === undefined || to === undefined) return undefined;
    if (blob === to) return { line, isSame: true };
    const edits = this.edits.get(blob + to) ?? { hunks: await editsBetween(diffs, blob, to) };
    this.edits.set(blob + to, edits);
    return edits.hunks ? follow(line, edits.hunks) : undefined;
  }
}

async function editsBetween(diffs: Diffs, from: string, to: string): Promise<Hunk[] | null> {
  if (!(await isSmall(diffs, from)) || !(await isSmall(diffs, to))) return null;
  return (await diffs.hunks(from, to, 0)).map((hunk) => ({ ...hunk, lines: [] }));
}

export async function blobAt({ repository }: Comparison['board'], commit: string, path: string) {
  return (await repository.mirror.snapshots.list(commit)).get(path)?.split(' ')[2];
}
