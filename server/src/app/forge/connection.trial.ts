import { compact } from 'es-toolkit';
import { ForgeError, type Forge, type ForgeAddress } from '../../infra/forges/forge.js';
import { PUSH } from '../../infra/git/git.js';
import { gitTo, type Remote } from '../../infra/git/remote.js';
import { invalid, unavailable, type Refusal } from '../../protocol/refusal.js';
import { messageOf, short } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';

const LIMIT_MS = 30_000;

export interface Trial {
  cloneUrl: string;
  /** What does not stop the connection, and that the admin should know. */
  notes: string[];
}

interface Uses {
  pullRequests: boolean;
  issues: boolean;
}

/** Tries, without changing anything on the forge, all that the board will need the credential for. */
export async function tryOut(board: Board, address: ForgeAddress, forge: Forge, uses: Uses): Promise<Trial | Refusal> {
  try {
    const found = await forge.repository();
    const cloneUrl = cloneUrlOf(address, found.cloneUrl);
    if (uses.pullRequests && !found.canPush)
      return invalid(
        `The credential can read ${address.repository}, and not write to it. That is enough only for issues.`,
      );
    const notes = await forge.issue(1).then(
      () => [],
      (error: unknown) => {
        if (uses.issues) throw error;
        return [`Issues cannot be read. ${messageOf(error)}`];
      },
    );
    if (!uses.pullRequests) return { cloneUrl, notes };
    await forge.openPullRequests();
    const ofGit = await tryGit(board, forge, { url: cloneUrl, login: () => forge.gitLogin() });
    return { cloneUrl, notes: compact([...notes, found.caveat, ...ofGit]) };
  } catch (error) {
    return refusalFor(error);
  }
}

export function refusalFor(error: unknown): Refusal {
  const isOutage = error instanceof ForgeError && (error.limitedUntil !== null || (error.status ?? 500) >= 500);
  return (isOutage ? unavailable : invalid)(messageOf(error));
}

/** A forge behind a proxy may name an origin that is not the one to call, and the credential goes to no other. */
export function cloneUrlOf({ url, repository }: ForgeAddress, named: string): string {
  const clone = URL.parse(named);
  const { origin } = new URL(url);
  return clone?.origin === origin ? origin + clone.pathname : `${url}/${repository}.git`;
}

async function tryGit({ base, repository: { mirror } }: Board, forge: Forge, remote: Remote): Promise<string[]> {
  const tip = await mirror.tipOf(base, remote);
  if (!tip) throw new Error(`${remote.url} has no branch ${base}, which is the board's base. Push it there first.`);
  await forge.checks(tip);
  await mirror.fetchCommit(tip, remote);
  const own = await mirror.freshBase().catch(() => mirror.lastBase());
  const shared = await mirror.mergeBaseOf(own, tip);
  if (!shared) throw new Error(`${remote.url} shares no history with the board's repository. Is it the right one?`);
  // A forge says what the account may do. Only git finds out whether the token's scopes allow it too.
  const push = [...PUSH, '--dry-run', '--force', '--', remote.url, `${tip}:refs/heads/${base}`];
  await gitTo(remote, LIMIT_MS, mirror.path, push).catch((error: unknown) => {
    throw new Error(`The credential may not push. ${messageOf(error)}`);
  });
  if (shared === own) return [];
  return [
    `${base} is at ${short(own)} in the board's repository, with commits that the forge lacks. ` +
      'A card that was built on them is not published until you push them.',
  ];
}
