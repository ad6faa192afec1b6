import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { expanded } from '../../infra/executors/sandbox/paths.js';
import type { Actor } from '../../protocol/actor.js';
import { isTouch, type Act, type Places } from '../../protocol/permissions/act.js';
import type { Request } from '../../protocol/permissions/acts-of.js';
import { CREDENTIALS } from '../../protocol/permissions/hard-denials.js';
import { judge, type Verdict } from '../../protocol/permissions/judge.js';
import { Refusal } from '../../protocol/refusal.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { followLinks, resolveTouch } from './links.js';

/** Looks at the disk, and then has the pure policy judge a tool call. */
@Injectable()
export class PermissionJudge {
  constructor(
    private readonly boards: BoardsService,
    private readonly config: Config,
  ) {}

  /** For an admin, since the answer shows where the server's links lead. No card has the number 0. */
  async rehearse(actor: Actor, boardId: string, command: string): Promise<Verdict[] | Refusal> {
    const board = await this.boards.openRepositoryAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    const request = { kind: 'execute', mcp: null, isSluices: false, paths: [], command, cwd: null };
    return this.verdictsOn(board, `${board.key}-0`, request);
  }

  async verdictsOn(board: Board, cardId: string, request: Request) {
    // The shell's parser is loaded by the first request, not by every start of the server.
    const { actsOf } = await import('../../protocol/permissions/acts-of.js');
    const places = await this.placesOf(board, cardId);
    const acts: Act[] = [];
    for (const act of actsOf(request, places)) acts.push(isTouch(act) ? await resolveTouch(act) : act);
    return judge(acts, board.settings.permissions ?? {}, places);
  }

  private async placesOf({ executor, settings, repository: { work } }: Board, cardId: string): Promise<Places> {
    const real = async (path: string) => (await followLinks(path)) ?? path;
    const andReal = async (paths: string[]) => [...paths, ...(await Promise.all(paths.map(real)))];
    const home = await real(homedir());
    const isSandboxed = executor !== 'host';
    const caches = join(dirname(work.path), 'caches/agents');
    const scratch = [
      '/tmp',
      '/var/tmp',
      // The sandbox has its own, with `/dev/shm`. Bash's `/dev/tcp` is no file at all.
      '/dev',
      tmpdir(),
      join(home, '.cache'),
      caches,
      ...expanded(settings.sandbox?.writable),
    ];
    return {
      isSandboxed,
      // An agent that puts a link in its worktree's place must not move the fence with it.
      worktree: join(await real(work.worktreeOf('')), cardId),
      git: await real(work.path),
      data: await real(this.config.home),
      home,
      credentials: await andReal(CREDENTIALS.map((path) => join(home, path))),
      scratch: isSandboxed ? await andReal(scratch) : [],
    };
  }
}
