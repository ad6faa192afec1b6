import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { groupBy, limitAsync, union } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { upgradeMarkIn } from '../../infra/config/upgrade-mark.js';
import { askGit } from '../../infra/git/plain-git.js';
import { Worktree } from '../../infra/git/worktree.js';
import { log } from '../../infra/log.js';
import { SYSTEM } from '../../protocol/actor.js';
import { assignWorker } from '../../protocol/commands/worker.command.js';
import { repositoryKeyOf } from '../../protocol/repository.js';
import { messageOf } from '../../protocol/text.js';
import type { Board } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardDoor } from '../cards/card.door.js';
import { CardStore } from '../cards/card.store.js';
import { WorkSaver } from './work.saver.js';

const AT_ONCE = 4;

interface CardRef {
  cardId: string;
  ref: string;
  commit: string;
}

/**
 * A data folder from before there were teams has commits that only its mirrors hold, and worktrees that no card names as
 * its worker's. This mends both, once. Each step can be done again, so the next start finishes one that is cut short.
 */
@Injectable()
export class FolderUpgrade {
  constructor(
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly door: CardDoor,
    private readonly saver: WorkSaver,
    private readonly config: Config,
  ) {}

  async run(): Promise<void> {
    const mark = upgradeMarkIn(this.config.home);
    if (existsSync(mark)) return;
    const views = (await this.boards.list(SYSTEM)).flatMap((board) => this.boards.viewsOf(board));
    const faults: string[] = [];
    for (const board of views.filter(({ repository }) => existsSync(join(repository.mirror.path, 'objects'))))
      await this.adopt(board, faults).catch((error: unknown) => faults.push(messageOf(error)));
    // The refs have all been kept at one time, and only the worktree can tell which is the newest.
    for (const gap of await this.saver.saveHere()) log('warn', 'upgrade', `Not saved: ${gap}`);
    for (const fault of faults)
      log('error', 'upgrade', `The next start tries again to put this in the database. ${fault}`);
    if (faults.length === 0) await writeFile(mark, '');
  }

  private async adopt(board: Board, faults: string[]): Promise<void> {
    const refs = groupBy(await cardRefsOf(board), ({ cardId }) => cardId);
    const ids = union(Object.keys(refs), await Worktree.cardIdsIn(board.repository));
    if (ids.length > 0)
      log('warn', 'upgrade', `Putting the commits of ${board.repositoryKey}'s cards in the database, once.`);
    const adoptCard = limitAsync((id: string) => this.adoptCard(board, id, refs[id] ?? []), AT_ONCE);
    await Promise.all(
      ids.map((id) => adoptCard(id).catch((error: unknown) => faults.push(`${id}: ${messageOf(error)}`))),
    );
  }

  private async adoptCard({ repository: { vault }, repositoryKey }: Board, id: string, refs: CardRef[]): Promise<void> {
    const [card] = await this.cards.getMany([id]);
    if (!card) return;
    const isHere = repositoryKeyOf(card) === repositoryKey;
    if (isHere && card.standIn?.why !== 'handover')
      await this.door.submit(SYSTEM, id, assignWorker(this.config.nodeId));
    const fetched = isHere && card.fetched ? [{ ref: `refs/fetched/${id}`, commit: card.fetched.commit }] : [];
    const kept = (await vault.bring(id)).map(({ ref }) => ref);
    for (const { ref, commit } of [...refs, ...fetched]) if (!kept.includes(ref)) await vault.keep(id, ref, commit);
  }
}

async function cardRefsOf({ key, repository }: Board): Promise<CardRef[]> {
  const lines = await askGit(repository.mirror.path, 'for-each-ref', '--format=%(objectname) %(refname)');
  const ofCard = new RegExp(`^(\\w+) (refs/(?!heads/|tags/).*[/-](${key}-\\d+)(/.*)?)$`, 'gm');
  return [...lines.matchAll(ofCard)].map(([, commit = '', ref = '', cardId = '']) => ({ cardId, ref, commit }));
}
