import { Injectable } from '@nestjs/common';
import { pickBy } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { CONFIG_PATH } from '../../fitness/config.js';
import { loadDimensions, type PolicyFiles } from '../../fitness/policy.js';
import { localDay } from '../../fitness/waiver.js';
import { serverMask } from '../../infra/fault-log.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import type { Mask } from '../../protocol/secrets.js';
import { digest } from '../../protocol/text.js';
import type { Board } from './board.js';
import { loadPolicy, type Policy } from './policy.js';
import { SecretStore } from './secret.store.js';

/** The rules of a board's base branch. They are read from the mirror, so no card can edit its own. */
@Injectable()
export class Policies {
  private readonly known = new LRUCache<string, Policy | Refusal, () => Promise<Policy | Refusal>>({
    max: 200,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: load }) => load(),
  });

  constructor(private readonly secrets: SecretStore) {}

  /** `kept` holds files that stand in for those that the repository lacks. */
  async at(board: Board, base: string, kept = board.keptFiles): Promise<Policy | Refusal> {
    const today = localDay();
    const load = async () => loadPolicy(await withKept(await this.filesAt(board, base), kept), today);
    const key = [board.base, base, today, digest(JSON.stringify(kept))].join();
    const policy = await this.known.forceFetch(key, { context: load });
    return policy instanceof Refusal ? invalid(noChecks(board, policy.message)) : policy;
  }

  /** As the base was last seen. This never waits for a remote. */
  async last(board: Board): Promise<Policy | Refusal> {
    return this.at(board, await board.repository.mirror.lastBase());
  }

  /** Why the board has no usable checks at present, or null if it has. */
  async trouble(board: Board): Promise<string | null> {
    const policy = await this.at(board, await board.repository.mirror.recentBase());
    return policy instanceof Refusal ? policy.message : policy.lacksChecks && noChecks(board, policy.lacksChecks);
  }

  /** Hides the board's secrets, the server's credentials, and what the files that the board copies in hold. */
  async maskOf(board: Board): Promise<Mask> {
    const policy = await this.last(board);
    return (await this.secrecy(board, policy instanceof Refusal ? [] : policy.config.copy)).mask;
  }

  /** The same mask, for these copied files. `version` changes with anything secret that checks are given. */
  async secrecy({ key, repository }: Board, copied: readonly string[]): Promise<{ mask: Mask; version: string }> {
    const [files, mask] = await Promise.all([repository.local.inspect(copied), this.secrets.maskOf(key)]);
    return { mask: serverMask.and(mask).and(files.mask), version: files.version + (await this.secrets.versionOf(key)) };
  }

  async filesAt({ repository: { mirror } }: Board, commit: string): Promise<PolicyFiles> {
    const paths = [...(await mirror.snapshots.list(commit)).keys()];
    return { paths, read: (path) => mirror.snapshots.readSaved(commit, path) };
  }
}

export const noChecks = ({ base, repositoryName, repositoryNames }: Board, why: string) =>
  `${base}${repositoryNames.length > 1 ? ` of ${repositoryName}` : ''} has no usable checks: ${why}.`;

/** The repository's own set-up and checks take over as soon as it has them. */
async function withKept(own: PolicyFiles, kept: Board['keptFiles']): Promise<PolicyFiles> {
  if (Object.keys(kept).length === 0) return own;
  const dimensions = await loadDimensions(own);
  const hasChecks = dimensions instanceof Refusal || dimensions.length > 0;
  const used = pickBy(kept, (_, path) => !own.paths.includes(path) && (path === CONFIG_PATH || !hasChecks));
  return { paths: [...own.paths, ...Object.keys(used)], read: async (path) => used[path] ?? own.read(path) };
}
