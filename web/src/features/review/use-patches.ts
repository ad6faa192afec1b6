import { useCallback, useRef, useState } from 'react';
import { request } from '../../graphql/request';
import { FILE_LINES, PATCHES, type Hunk, type Patch, type Shown } from './review.operations';
import type { Gap } from './rows';

export type Patches = ReturnType<typeof usePatches>;

/** The patches of one diff, each fetched when it is first wanted. Context that is asked for joins them as hunks. */
export function usePatches(shown: Shown) {
  const [patches, setPatches] = useState<ReadonlyMap<string, Patch>>(new Map());
  const [problem, setProblem] = useState<string>();
  const isFetching = useRef(false);

  /** One request at a time. Its answer changes `patches`, whereupon the list asks for whatever it still lacks. */
  const load = useCallback(
    async (paths: string[]) => {
      if (isFetching.current || paths.length === 0) return;
      isFetching.current = true;
      const answer = await request(PATCHES, { ...shown, paths });
      isFetching.current = false;
      setProblem(answer.problem?.message);
      const fetched = answer.data?.patches.map((patch) => [patch.path, patch] as const);
      if (fetched) setPatches((known) => new Map([...fetched, ...known]));
    },
    [shown],
  );

  /** Answers why it failed, or undefined. */
  async function expand(path: string, { from, count, shift }: Pick<Gap, 'from' | 'count' | 'shift'>) {
    const answer = await request(FILE_LINES, { ...shown, path, from, count });
    if (!answer.data) return answer.problem.message;
    const text = answer.data.fileLines.map((line) => ` ${line}`).join('\n');
    const hunk = { oldStart: from + shift, oldLines: count, newStart: from, newLines: count, text };
    setPatches((known) => {
      const patch = known.get(path);
      if (!patch || patch.hunks.some((other) => overlap(hunk, other))) return known;
      const hunks = [...patch.hunks, hunk].sort((one, other) => one.newStart - other.newStart);
      return new Map(known).set(path, { ...patch, hunks });
    });
    return undefined;
  }

  return { patches, problem, load, expand };
}

const overlap = (one: Hunk, other: Hunk) =>
  one.newStart < other.newStart + other.newLines && other.newStart < one.newStart + one.newLines;
