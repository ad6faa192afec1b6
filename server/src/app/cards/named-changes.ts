import { uniq } from 'es-toolkit';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { withoutCredentials } from '../../infra/git/git.js';
import type { Mirror } from '../../infra/git/mirror.js';
import type { Card } from '../../protocol/card.js';
import type { Change } from '../../protocol/facts.js';
import { MAX_FINDINGS } from '../../protocol/gates/findings.gate.js';
import { tidyPath } from '../../protocol/globs.js';
import { changeNamedBy, HOW_TO_NAME, type FetchedChange } from '../../protocol/named-change.js';

/** No retry could help, so the card asks a person at once. */
const misnamed = (why: string) => new AgentFailure('misconfigured', `${why} Correct the card, and retry it.`);

/** Copies the change that the card names into the mirror, whose objects every worktree can read. */
export async function fetchNamedChange(mirror: Mirror, card: Card, base: string): Promise<FetchedChange> {
  const named = changeNamedBy(card);
  if (!named) throw misnamed(`The card names nothing to review. ${HOW_TO_NAME}`);
  const { name, refs, repository } = named;
  const source = withoutCredentials(mirror.source);
  // Otherwise the request of the same number in the board's own repository would be reviewed in its place.
  if (repository && !isAddressOf(repository, source)) throw misnamed(`${name} is of ${repository}, not of ${source}.`);

  const commit = await mirror.firstOf(refs);
  if (!commit) throw misnamed(`${source} does not have ${name}.`);
  await mirror.fetchCommit(commit);
  const shared = await mirror.mergeBaseOf(base, commit);
  if (!shared) throw misnamed(`${mirror.baseBranch} shares no history with ${name}.`);
  if (shared === commit) throw misnamed(`${mirror.baseBranch} already holds all of ${name}.`);
  return { name, commit };
}

function isAddressOf(repository: string, source: string): boolean {
  const path = source.toLowerCase().replace(/(\.git)?\/*$/, '');
  return ['/', ':'].some((before) => path.endsWith(before + repository.toLowerCase()));
}

/** How many lines each file has that the card's review cites. One that the change deletes counts as it was. */
export async function countCitedLines({ snapshots }: Mirror, { sections }: Card, { commit, mergeBase }: Change) {
  const cited = (sections.review?.findings ?? []).slice(0, MAX_FINDINGS).flatMap(({ file }) => file ?? []);
  const counts = new Map<string, number>();
  await Promise.all(
    uniq(cited.map(tidyPath)).map(async (path) => {
      const text = (await snapshots.read(commit, path)) ?? (await snapshots.read(mergeBase, path));
      if (text !== null) counts.set(path, text.replace(/\n$/, '').split('\n').length);
    }),
  );
  return counts;
}
