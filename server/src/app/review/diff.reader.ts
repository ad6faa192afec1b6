import { Injectable } from '@nestjs/common';
import { chunk, sumBy, uniq } from 'es-toolkit';
import type { FileChange } from '../../infra/git/diff-listing.js';
import type { Diffs } from '../../infra/git/diffs.js';
import type { Actor } from '../../protocol/actor.js';
import { hunksOfWhole, linesOf } from '../../protocol/diff.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import type { Mask } from '../../protocol/secrets.js';
import { Policies } from '../boards/policies.js';
import { Comparisons, fileIn, type Asked } from './comparisons.js';
import { blobOf, isSmall, MAX_FILE_MB, textOf } from './contents.js';
import { viewOfChanges, type ChangesView } from './file-list.js';

const CONTEXT_LINES = 3;
const MAX_PATCH_LINES = 50_000;
const MAX_PATHS = 50;
const MAX_LINES_ASKED = 1000;
/** An answer ends once it holds this many characters, and the caller asks again for the rest. */
const ANSWER_ROOM = 2_000_000;
const FILES_AT_ONCE = 4;

const TOO_LARGE = `The file is larger than ${MAX_FILE_MB} MB.`;

export interface PatchView {
  path: string;
  /** Why it has no hunks, if it is past a limit. */
  leftOut: string | null;
  /** How many lines the file has afterwards. */
  length: number;
  hunks: { oldStart: number; oldLines: number; newStart: number; newLines: number; text: string }[];
}

/** Shows a card's change: first its files, then patches and context as they are asked for. */
@Injectable()
export class DiffReader {
  constructor(
    private readonly comparisons: Comparisons,
    private readonly policies: Policies,
  ) {}

  async changes(actor: Actor, asked: Asked): Promise<ChangesView | null | Refusal> {
    const comparison = await this.comparisons.find(actor, asked);
    return comparison === null || comparison instanceof Refusal ? comparison : viewOfChanges(comparison);
  }

  async patches(actor: Actor, asked: Asked, paths: string[]): Promise<PatchView[] | Refusal> {
    const comparison = await this.comparisons.open(actor, asked);
    if (comparison instanceof Refusal) return comparison;
    if (paths.length > MAX_PATHS) return invalid(`Ask for at most ${MAX_PATHS} files at a time.`);
    const files: FileChange[] = [];
    for (const file of uniq(paths).map((path) => fileIn(comparison, path))) {
      if (file instanceof Refusal) return file;
      files.push(file);
    }

    const mask = await this.policies.maskOf(comparison.board);
    const patches: PatchView[] = [];
    for (const some of chunk(files, FILES_AT_ONCE)) {
      patches.push(...(await Promise.all(some.map((file) => patchOf(comparison.diffs, file, mask)))));
      if (sumBy(patches, ({ hunks }) => sumBy(hunks, ({ text }) => text.length)) > ANSWER_ROOM) break;
    }
    return patches;
  }

  /** Lines of a changed file as it is afterwards, counted from 1. */
  async lines(actor: Actor, asked: Asked, path: string, from: number, count: number): Promise<string[] | Refusal> {
    const comparison = await this.comparisons.open(actor, asked);
    if (comparison instanceof Refusal) return comparison;
    if (from < 1 || count < 1 || count > MAX_LINES_ASKED)
      return invalid(`Ask for 1 to ${MAX_LINES_ASKED} lines, from line 1 or later.`);
    const file = fileIn(comparison, path);
    if (file instanceof Refusal) return file;
    const [text, mask] = await Promise.all([
      textOf(comparison.diffs, file.new),
      this.policies.maskOf(comparison.board),
    ]);
    if (text === null) return invalid(TOO_LARGE);
    const lines = linesOf(text).slice(from - 1, from - 1 + count);
    return lines.map((line) => mask.text(line));
  }
}

async function patchOf(diffs: Diffs, file: FileChange, mask: Mask): Promise<PatchView> {
  const without = (leftOut: string | null) => ({ path: file.path, leftOut, length: 0, hunks: [] });
  const tooLong = without(`Its diff has more than ${MAX_PATCH_LINES.toLocaleString('en')} lines.`);
  if (file.old?.id === file.new?.id) return without(null);
  if (file.added + file.deleted > MAX_PATCH_LINES) return tooLong;

  const after = await textOf(diffs, file.new);
  const hunks = after === null ? null : await hunksOf(diffs, file, after);
  if (after === null || hunks === null) return without(TOO_LARGE);
  if (sumBy(hunks, ({ lines }) => lines.length) > MAX_PATCH_LINES) return tooLong;

  // A line at a time, since a secret that spans lines would take their numbers with it.
  const hide = (line: string) => line.charAt(0) + mask.text(line.slice(1));
  return {
    ...without(null),
    length: linesOf(after).length,
    hunks: hunks.map(({ lines, ...place }) => ({ ...place, text: lines.map(hide).join('\n') })),
  };
}

async function hunksOf(diffs: Diffs, file: FileChange, after: string) {
  const [oldBlob, newBlob] = [blobOf(file.old), blobOf(file.new)];
  if (oldBlob && newBlob) return (await isSmall(diffs, oldBlob)) ? diffs.hunks(oldBlob, newBlob, CONTEXT_LINES) : null;
  const before = await textOf(diffs, file.old);
  if (before === null) return null;
  const [[gone], [come]] = [hunksOfWhole(before, 'old'), hunksOfWhole(after, 'new')];
  if (gone && come) return [{ ...gone, newLines: come.newLines, lines: gone.lines.concat(come.lines) }];
  return [gone, come].filter((hunk) => hunk !== undefined);
}
