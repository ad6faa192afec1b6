import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { parse } from 'yaml';
import { Config } from '../../infra/config/config.js';
import { copyShipped } from '../../infra/config/copy-shipped.js';
import { shipped } from '../../infra/config/paths.js';
import { Database } from '../../infra/database/database.js';
import { git } from '../../infra/git/git.js';
import { Locks } from '../../infra/team/locks.js';
import { denyAdmin, type Actor } from '../../protocol/actor.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import { AgentsService } from '../boards/agents.service.js';
import type { WholeBoard } from '../boards/board.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardsService } from '../cards/cards.service.js';

export const SAMPLE_BOARD = 'DEMO';
export const SAMPLE_AGENT = 'scripted-demo';

export const sampleCards = () => parse(readFileSync(shipped('demo/cards.yaml'), 'utf8')) as object[];

/** A small shop, three cards, and an agent that follows a script. */
@Injectable()
export class Sample {
  constructor(
    private readonly db: Database,
    private readonly agents: AgentsService,
    private readonly boards: BoardsService,
    private readonly cards: CardsService,
    private readonly config: Config,
    private readonly locks: Locks,
  ) {}

  /** Makes only what is missing, so a second call changes nothing, and one that was cut short is finished. */
  async start(actor: Actor): Promise<WholeBoard | Refusal> {
    return (
      denyAdmin(actor, null) ??
      this.locks.run('sample', async () => {
        const board = await this.ensureBoard(actor);
        if (board instanceof Refusal) return board;
        const made = await this.db.card.count({ where: { boardKey: board.key } });
        for (const fields of sampleCards().slice(made)) {
          const card = await this.cards.create(actor, board.key, { fields });
          if (card instanceof Refusal) return card;
        }
        return board;
      })
    );
  }

  private async ensureBoard(actor: Actor): Promise<WholeBoard | Refusal> {
    const existing = await this.boards.open(actor, SAMPLE_BOARD);
    if (!(existing instanceof Refusal) && existing.agent !== SAMPLE_AGENT)
      return conflict(`The board ${SAMPLE_BOARD} exists, and is not the sample's.`);

    // Added every time, because it names this install's own files.
    const args = [shipped('server/dist/agent/scripted/main.js'), shipped('demo/script.yaml')];
    const definition = { id: SAMPLE_AGENT, name: 'Scripted demo agent', command: process.execPath, args };
    const agent = await this.agents.add(actor, definition);
    if (agent instanceof Refusal) return agent;
    if (!(existing instanceof Refusal)) return existing;

    const repo = join(this.config.home, 'demo-shop');
    if (!existsSync(repo)) await createRepository(repo);
    // The script ships with Sluice, so the sample needs no sandbox and runs where there is none.
    return this.boards.create(actor, { key: SAMPLE_BOARD, repo, agent: agent.id, executor: 'host' });
  }
}

async function createRepository(repo: string): Promise<void> {
  const draft = `${repo}.new`;
  rmSync(draft, { recursive: true, force: true });
  copyShipped(shipped('demo/shop'), draft);
  const settings = [
    'user.name=Sluice demo',
    'user.email=demo@sluice.invalid',
    'commit.gpgsign=false',
    'core.hooksPath=/dev/null',
  ];
  await git(draft, 'init', '--initial-branch=main');
  await git(draft, 'add', '--verbose', '.');
  await git(draft, ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'Add the shop');
  renameSync(draft, repo);
}
