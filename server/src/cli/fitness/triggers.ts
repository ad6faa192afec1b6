import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { judgeRelease, readReleaseManifest } from '../../fitness/triggers/release.js';
import { readReleaseTriggers, RELEASE_TRIGGERS } from '../../fitness/triggers/release.js';
import { firedReviewTriggers, readReviewTriggers, REVIEW_TRIGGERS } from '../../fitness/triggers/review.js';
import type { FiredTrigger } from '../../fitness/triggers/trigger.js';
import { oneLine } from '../../protocol/text.js';
import { output } from '../output.js';
import { Checkout } from './checkout.js';
import { findRoot, fromRoot, isFile, isFolder, orFail, readGenerated, readSettings } from './project.js';

export const DEFAULT_BASE = 'HEAD~1';

const [NEEDS_REVIEW, BLOCKED] = [3, 4];

export interface TriggerFlags {
  base?: string;
  config?: string;
  failOnTrigger?: boolean;
}

export interface ReleaseFlags extends TriggerFlags {
  manifest: string;
  baselineManifest?: string;
}

export async function reviewTrigger(named: string[], flags: TriggerFlags): Promise<void> {
  const root = findRoot();
  const rules = await readSettings(root, { named: flags.config, otherwise: REVIEW_TRIGGERS }, readReviewTriggers);
  warnOf(rules);

  const checkout = new Checkout(root);
  const { base, files } = changeIn(checkout, named, flags);
  const stats = base ? checkout.statsSince(base) : { file_count: 0, added_lines: 0, deleted_lines: 0 };
  const directFileCount = (name: string) => {
    const folder = join(root, name);
    return isFolder(folder) ? readdirSync(folder).filter((entry) => isFile(join(folder, entry))).length : 0;
  };
  const triggers = firedReviewTriggers(rules, { files, stats, directFileCount });

  const human_review_required = triggers.length > 0;
  output.result(
    { human_review_required, base: flags.base ?? DEFAULT_BASE, changed_files: files, diff_stats: stats, triggers },
    describe(triggers, human_review_required ? 'A person must review this change.' : 'No trigger fired.'),
  );
  if (flags.failOnTrigger && human_review_required) process.exitCode = NEEDS_REVIEW;
}

export async function releaseTrigger(named: string[], flags: ReleaseFlags): Promise<void> {
  const root = findRoot();
  const rules = await readSettings(root, { named: flags.config, otherwise: RELEASE_TRIGGERS }, readReleaseTriggers);
  warnOf(rules);

  const read = (path: string) => {
    const text = readGenerated(resolve(root, fromRoot(root, path)));
    const { manifest_path = path, artifacts = [] } = orFail(readReleaseManifest(text, path));
    return { path: manifest_path, artifacts };
  };
  const { path: manifest_path, artifacts } = read(flags.manifest);
  const baseline = flags.baselineManifest === undefined ? null : read(flags.baselineManifest);
  const { files } = changeIn(new Checkout(root), named, flags);
  const { triggers, ...verdict } = judgeRelease(rules, { files, artifacts, baseline: baseline?.artifacts ?? [] });

  const { blocked, human_review_required } = verdict;
  const paths = { baseline_present: baseline !== null, manifest_path, baseline_manifest_path: baseline?.path ?? null };
  const words = human_review_required ? 'A person must review this release.' : 'Nothing holds this release up.';
  output.result(
    { ...verdict, ...paths, changed_files: files, artifacts, triggers },
    describe(triggers, blocked ? 'This release is blocked.' : words),
  );
  if (flags.failOnTrigger && human_review_required) process.exitCode = blocked ? BLOCKED : NEEDS_REVIEW;
}

/** Files that are named need no history, so the default base may then be absent. */
function changeIn(checkout: Checkout, named: string[], flags: TriggerFlags) {
  if (named.length === 0) {
    const base = checkout.commit(flags.base ?? DEFAULT_BASE);
    return { base, files: [...new Set([...checkout.changedSince(base), ...checkout.untracked()])] };
  }
  const base = flags.base === undefined ? checkout.find(DEFAULT_BASE) : checkout.commit(flags.base);
  return { base, files: named.map((path) => fromRoot(checkout.root, path)) };
}

function warnOf({ ignored }: { ignored: string[] }): void {
  for (const line of ignored) output.note(`sluice: warning: ${line}. That trigger never fires.`);
}

function describe(triggers: FiredTrigger[], verdict: string): string {
  const lines = triggers.flatMap(({ name, severity, action, reasons }) => [
    oneLine(`${name} (${severity}, ${action})`),
    ...reasons.map((reason) => `  ${oneLine(reason)}`),
  ]);
  return [...lines, verdict].join('\n');
}
