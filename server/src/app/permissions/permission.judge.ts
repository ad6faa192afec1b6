import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Config } from '../../infra/config/config.js';
import { isTouch, type Act, type Places } from '../../protocol/permissions/act.js';
import type { Request } from '../../protocol/permissions/acts-of.js';
import { CREDENTIALS } from '../../protocol/permissions/hard-denials.js';
import { judge } from '../../protocol/permissions/judge.js';
import type { Board } from '../boards/board.js';
import { followLinks, resolveTouch } from './links.js';

/** Looks at the disk, and then has the pure policy judge a tool call. */
@Injectable()
export class PermissionJudge {
  constructor(private readonly config: Config) {}

  async verdictsOn(board: Board, cardId: string, request: Request) {
    // The shell's parser is loaded by the first request, not by every start of the server.
    const { actsOf } = await import('../../protocol/permissions/acts-of.js');
    const places = await this.placesOf(board, cardId);
    const acts: Act[] = [];
    for (const act of actsOf(request, places)) acts.push(isTouch(act) ? await resolveTouch(act) : act);
    return judge(acts, board.settings.permissions ?? {}, places);
  }

  private async placesOf({ executor, repository: { work } }: Board, cardId: string): Promise<Places> {
    const real = async (path: string) => (await followLinks(path)) ?? path;
    const andReal = async (paths: string[]) => [...paths, ...(await Promise.all(paths.map(real)))];
    const home = await real(homedir());
    return {
      isSandboxed: executor !== 'host',
      // An agent that puts a link in its worktree's place must not move the fence with it.
      worktree: join(await real(work.worktreeOf('')), cardId),
      git: await real(work.path),
      data: await real(this.config.home),
      home,
      credentials: await andReal(CREDENTIALS.map((path) => join(home, path))),
      scratch: await andReal(['/tmp', '/var/tmp', tmpdir(), join(home, '.cache')]),
    };
  }
}
