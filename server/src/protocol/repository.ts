import { asId } from './actor.js';
import type { BoardRules } from './board.js';
import { invalid, type Refusal } from './refusal.js';
import { clip, list } from './text.js';

declare const brand: unique symbol;

/** One repository of one board: `SHOP` for its first, and `SHOP/api` for another. A board's key cannot stand in for it. */
export type RepositoryKey = string & { readonly [brand]: true };

/** A card, its row or its job. */
export interface InRepository {
  boardKey: string;
  repository?: string | null;
}

export const REPOSITORY_NAME = /^[a-z0-9][a-z0-9._-]{0,39}$/;

export const repositoryKeyOf = ({ boardKey, repository }: InRepository) =>
  (repository ? `${boardKey}/${repository}` : boardKey) as RepositoryKey;

/** It reads a key as people type it too, and its answer selects the repository's cards. */
export function partsOf(key: string): Required<InRepository> {
  const [board = '', ...name] = key.split('/');
  return { boardKey: asId(board), repository: name.join('/').trim().toLowerCase() || null };
}

/** The last word of a path or URL, made fit to be a name. */
export function nameOfSource(source: string): string {
  const last = source.split(/[/:]/).findLast((part) => part && part !== '.git') ?? '';
  const words = last.toLowerCase().replace(/\.git$|[?#].*/g, '');
  return /[a-z0-9][a-z0-9._-]{0,39}/.exec(words.replace(/\s+/g, '-'))?.[0] ?? 'repo';
}

/** What a card stores for the repository that someone named: nothing for the board's first. */
export function repositoryNamed(
  { key, repositoryNames }: Pick<BoardRules, 'key' | 'repositoryNames'>,
  typed: string | null | undefined,
): string | undefined | Refusal {
  const name = typed?.trim().toLowerCase();
  if (name === undefined || name === repositoryNames[0]) return undefined;
  if (repositoryNames.includes(name)) return name;
  return invalid(`${key} has no repository "${clip(name, 60)}". It has: ${list(repositoryNames, 50)}.`);
}

/** Null where there is only one that it could be. */
export const shownRepository = (
  { repository }: Pick<InRepository, 'repository'>,
  { repositoryNames = [] }: Partial<Pick<BoardRules, 'repositoryNames'>> = {},
) => repository ?? (repositoryNames.length > 1 ? (repositoryNames[0] ?? null) : null);

/** Selects the deliveries of a repository's cards. */
export const deliveriesIn = (key: RepositoryKey) => ({ boardKey: partsOf(key).boardKey, card: partsOf(key) });
