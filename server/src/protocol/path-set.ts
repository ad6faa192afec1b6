import { takeWhile, uniq } from 'es-toolkit';
import { ANY_CHARACTER, ANY_DEPTH, ANY_TEXT, hasExtension, isPlain, shapesOf, type Shape } from './glob-shapes.js';

/** Enough for 1,000 globs against 1,000 that share no folder to tell them apart by. */
const MOST_STEPS = 3_000_000;
const INDEXED_DEPTH = 8;
const MOST_SHAPES = 10_000;

interface Member {
  shape: Shape;
  /** The folders that it is sure to lie in, from the root down, and last its own name if that is plain. */
  places: string[];
  /** What every path of it ends in. */
  ending: string;
}

/** Files, or all that some globs could match. It tells what two such sets share without looking at a repository. */
export class PathSet {
  private readonly entries: { text: string; members: Member[] }[] = [];
  /** By their innermost place, and by each of the others. */
  private readonly at = new Map<string, Member[]>();
  private readonly under = new Map<string, Member[]>();

  private constructor(texts: readonly string[], read: (text: string) => Shape[]) {
    let shapes = 0;
    for (const text of uniq(texts)) {
      const members = (shapes < MOST_SHAPES + texts.length ? read(text) : [[ANY_DEPTH]]).map(memberOf);
      shapes += members.length;
      this.entries.push({ text, members });
      for (const member of members) {
        for (const place of member.places) file(place === member.places.at(-1) ? this.at : this.under, place, member);
      }
    }
  }

  static ofGlobs(globs: readonly string[]): PathSet {
    return new PathSet(globs, shapesOf);
  }

  static ofFiles(paths: readonly string[]): PathSet {
    return new PathSet(paths, (path) => [path.split('/').filter(Boolean)]);
  }

  /** Those of its globs or files that share a path with the other set. What the steps do not reach is taken to. */
  meeting(other: PathSet, steps = MOST_STEPS): string[] {
    const comparison = new Comparison(steps);
    const meets = (one: Member) =>
      other.near(one).some((members) => members.some((member) => comparison.ofMembers(one, member)));
    return this.entries.filter(({ members }) => members.some(meets)).map(({ text }) => text);
  }

  private near({ places }: Member): Member[][] {
    return [...places.map((place) => this.at.get(place) ?? []), this.under.get(places.at(-1) ?? '') ?? []];
  }
}

function memberOf(shape: Shape): Member {
  const places = [''];
  for (const name of takeWhile(shape.slice(0, INDEXED_DEPTH), isPlain)) places.push(`${places.at(-1)}/${name}`);
  const last = shape.at(-1) ?? '';
  const ending = last.slice(Math.max(last.lastIndexOf(ANY_TEXT), last.lastIndexOf(ANY_CHARACTER)) + 1);
  return { shape, places, ending };
}

function file(index: Map<string, Member[]>, place: string, member: Member): void {
  if (!index.get(place)?.push(member)) index.set(place, [member]);
}

const isSameCharacter = (one: string, other: string) =>
  one === other || one === ANY_CHARACTER || other === ANY_CHARACTER;

/** A name with an extension is a folder's after all, if the other goes on from it. */
const isFolderOf = (one: Shape, other: Shape) =>
  one.length < other.length &&
  one.every((name, place) => name === other[place] && isPlain(name)) &&
  hasExtension(one.at(-1) ?? '');

class Comparison {
  constructor(private steps: number) {}

  ofMembers(one: Member, other: Member): boolean {
    if (--this.steps < 0 || isFolderOf(one.shape, other.shape) || isFolderOf(other.shape, one.shape)) return true;
    if (!one.ending.endsWith(other.ending) && !other.ending.endsWith(one.ending)) return false;
    return this.ofPatterns(one.shape, other.shape, ANY_DEPTH, this.ofNames);
  }

  private readonly ofNames = (one: string, other: string) => this.ofPatterns(one, other, ANY_TEXT, isSameCharacter);

  /**
   * Whether some sequence fits both patterns, in which `run` stands for any number of items. It walks the pairs of
   * places that the two can be at together, and so never backtracks.
   */
  private ofPatterns(
    one: ArrayLike<string>,
    other: ArrayLike<string>,
    run: string,
    agree: (one: string, other: string) => boolean,
  ): boolean {
    let reached = [true];
    for (let i = 0; reached.length > 0; i++) {
      const next: boolean[] = [];
      for (let j = 0; j < reached.length; j++) {
        if (--this.steps < 0) return true;
        if (!reached[j]) continue;
        const [mine, theirs] = [one[i], other[j]];
        if (mine === undefined && theirs === undefined) return true;
        if (mine === run || theirs === run) {
          if (mine !== undefined) next[j] = true;
          if (theirs !== undefined) reached[j + 1] = true;
        } else if (mine !== undefined && theirs !== undefined && agree(mine, theirs)) next[j + 1] = true;
      }
      reached = next;
    }
    return false;
  }
}
