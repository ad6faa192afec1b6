import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { metricsOf } from '../../fitness/dimension.js';
import { MAX_COMPARED_BYTES } from '../../fitness/tampering/change.js';
import { findTampering } from '../../fitness/tampering/tampering.js';
import { firedReviewTriggers } from '../../fitness/triggers/review.js';
import type { Snapshots } from '../../infra/git/snapshots.js';
import type { Change } from '../../protocol/facts.js';
import { clip, list } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import type { Policy } from '../boards/policy.js';

type Compared = Pick<Change, 'commit' | 'mergeBase' | 'base' | 'files'>;

/** Finds what about a change calls for a person, whatever its checks say. */
@Injectable()
export class Concerns {
  private readonly known = new LRUCache<string, string[]>({ max: 2000 });

  async about(board: Board, change: Compared, policy: Policy): Promise<string[]> {
    const key = [change.commit, change.base, policy.digest, ...policy.config.protected].join();
    const { snapshots } = board.repository.mirror;
    const found =
      this.known.get(key) ??
      (
        await Promise.all([
          tampering(snapshots, change, policy),
          triggers(snapshots, change, policy),
          submodules(snapshots, change),
        ])
      ).flat();
    this.known.set(key, found);
    return found;
  }
}

function tampering(snapshots: Snapshots, { commit, mergeBase, files }: Compared, { config, local, ci }: Policy) {
  const dimensions = [...local, ...ci];
  return findTampering(
    {
      files,
      before: (path) => snapshots.read(mergeBase, path, MAX_COMPARED_BYTES),
      after: (path) => snapshots.read(commit, path, MAX_COMPARED_BYTES),
    },
    {
      tests: config.tests,
      protected: [...config.protected, ...dimensions.map(({ source }) => source)],
      commands: [...metricsOf(dimensions).map(({ command }) => command), ...(config.setup ? [config.setup] : [])],
    },
  );
}

/** Their files are in no diff, so nothing else would notice a check or a test that one takes away. */
async function submodules(snapshots: Snapshots, { commit, mergeBase, files }: Compared) {
  const listings = await Promise.all([snapshots.list(commit), snapshots.list(mergeBase)]);
  return files
    .filter(({ path }) => listings.some((listing) => listing.get(path)?.includes(' commit ')))
    .map(({ path, status }) => `The submodule ${path} is ${status}.`);
}

async function triggers(snapshots: Snapshots, { commit, mergeBase, files }: Compared, policy: Policy) {
  if (!policy.triggers || files.length === 0) return [];
  const [stats, listing] = await Promise.all([snapshots.stats(mergeBase, commit), snapshots.list(commit)]);
  const directFileCount = (folder: string) =>
    [...listing.keys()].filter((path) => posix.dirname(path) === folder).length;
  const fired = firedReviewTriggers(policy.triggers, { files: files.map(({ path }) => path), stats, directFileCount });
  return [
    ...fired.map(({ name, reasons }) => `The review trigger ${name} fires: ${clip(list(reasons, 3), 300)}.`),
    ...policy.triggers.ignored.map((why) => `A review trigger cannot be judged: ${why}.`),
  ];
}
