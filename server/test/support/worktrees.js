import { lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { must } from './board.js';
import { git } from './repository.js';

const REFUSAL = '... on Refusal { code message gate }';

export const checkpointsOf = (client, cardId) =>
  client.request(
    'query ($cardId: String!) { checkpoints(cardId: $cardId) { number runId commit ref why uncommitted omitted } }',
    { cardId },
  );

export const rollBack = (client, cardId, checkpoint) =>
  client.request(
    `mutation ($cardId: String!, $checkpoint: Int!) {
      rollBackCard(cardId: $cardId, checkpoint: $checkpoint) { ... on Card { id } ${REFUSAL} } }`,
    { cardId, checkpoint },
  );

export const reclaim = (client, target) =>
  client.request(
    `mutation ($target: String!) {
      reclaimWorktrees(target: $target) { ... on Reclamation { worktrees { cardId savedWork keptBecause } } ${REFUSAL} } }`,
    { target },
  );

/** Ends the claim, and reclaims the card's worktree. Returns what became of it. */
export async function stopAndReclaim(board, id) {
  await must(board.person.steer('stop', id));
  return (await must(reclaim(board.person, id))).worktrees[0];
}

/** A claim has no turns, so this gets its checkpoint by way of a reclaim. The builder then holds the card again. */
export async function checkpoint(board, id) {
  const { keptBecause } = await stopAndReclaim(board, id);
  if (keptBecause) throw new Error(keptBecause);
  await must(board.builder.claim(id));
  return (await checkpointsOf(board.person, id)).at(-1);
}

export const mirrorOf = (worktree) => join(worktree, '../../mirror.git');
export const workRepositoryOf = (worktree) => join(worktree, '../../work.git');

/** The branch, and the mode and content of every file that is not ignored. */
export function stateOf(worktree) {
  const paths = git(worktree, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  const files = paths.filter(Boolean).flatMap((path) => {
    const file = join(worktree, path);
    const about = statOf(join(file, '..'))?.isDirectory() && statOf(file);
    if (!about || about.isDirectory()) return [];
    return [
      [path, about.isSymbolicLink() ? `-> ${readlinkSync(file)}` : `${about.mode & 0o100} ${readFileSync(file)}`],
    ];
  });
  const head = git(worktree, 'rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD');
  return { head, files: Object.fromEntries(files) };
}

const statOf = (path) => lstatSync(path, { throwIfNoEntry: false });
