import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { Injectable } from '@nestjs/common';
import { partition } from 'es-toolkit';
import { shipped } from '../../infra/config/paths.js';
import { branchesAt } from '../../infra/git/local-repository.js';
import { repositoriesNear } from '../../infra/git/nearby.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { proposeKey } from '../../protocol/board-key.js';
import { invalid, Refusal } from '../../protocol/refusal.js';
import { BoardsService } from '../boards/boards.service.js';

const MOST_SUGGESTIONS = 6;

/** A URL, or git's short form for ssh. */
const REMOTE = /^[^/]+:./;

/** What a new board on a repository would be made with. */
export interface BoardDraft {
  repo: string;
  key: string;
  /** Null for a remote, which is not asked before the board is made. */
  base: string | null;
  branches: string[];
}

/** It shows what is on the server's disk, so only an admin of the whole server may ask. */
@Injectable()
export class RepositoryFinder {
  constructor(private readonly boards: BoardsService) {}

  /** Those that no board follows yet. */
  async suggest(actor: Actor): Promise<string[] | Refusal> {
    const denial = denyAdmin(actor, null);
    if (denial) return denial;
    // `npm start` runs in Sluice's own folder, and this is where it was typed.
    const start = process.env.INIT_CWD || process.cwd();
    const [paths, boards] = await Promise.all([repositoriesNear(start), this.boards.list(actor)]);
    const followed = boards.flatMap((board) => this.boards.viewsOf(board)).map(({ repo }) => repo);
    const free = paths.filter((path) => !followed.includes(path));
    const [own, others] = partition(free, (path) => path === shipped());
    return [...others, ...own].slice(0, MOST_SUGGESTIONS);
  }

  async draft(actor: Actor, typed: string): Promise<BoardDraft | Refusal> {
    const place = denyAdmin(actor, null) ?? (await placeOf(typed.trim().replace(/^~(?=\/|$)/, homedir)));
    if (place instanceof Refusal) return place;
    const taken = (await this.boards.list(actor)).map(({ key }) => key);
    return { ...place, key: proposeKey(place.repo, taken) };
  }
}

async function placeOf(source: string): Promise<Omit<BoardDraft, 'key'> | Refusal> {
  if (source.length > 2000 || /\p{Cc}/u.test(source)) return invalid('That is neither a path nor a URL.');
  if (REMOTE.test(source)) return { repo: source, base: null, branches: [] };
  if (!isAbsolute(source)) return invalid('Give the whole path, starting with / or ~/, or a URL that git can clone.');
  const repo = resolve(source);
  const found = await branchesAt(repo);
  return found instanceof Refusal ? found : { repo, ...found };
}
