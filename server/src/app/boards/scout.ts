import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { noop, sortBy } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { workingExecutors } from '../../infra/executors/working-executors.js';
import type { Repository } from '../../infra/git/repositories.js';
import { Nodes } from '../../infra/team/nodes.js';
import { Notices } from '../../infra/team/notices.js';
import { within } from '../../infra/within.js';
import { tidyLabels } from '../../protocol/offer.js';
import { partsOf } from '../../protocol/repository.js';
import { clip, messageOf } from '../../protocol/text.js';
import { AgentsService } from './agents.service.js';
import type { Board } from './board.js';
import { BoardsService } from './boards.service.js';

const LOOK_EVERY_MS = 10_000;

/** Trying the executors starts processes. */
const TRUST_EXECUTORS_MS = 60_000;

const QUICK_COPY_MS = 2_000;

/** Finds out what this worker can do, and keeps the team told. */
@Injectable()
export class Scout {
  private readonly copied = new WeakSet<Repository>();
  private executors?: { names: Promise<string[]>; at: number };

  constructor(
    private readonly agents: AgentsService,
    private readonly boards: BoardsService,
    private readonly nodes: Nodes,
    private readonly notices: Notices,
    private readonly config: Config,
    private readonly shutdown: Shutdown,
  ) {}

  /** A node that is alone takes all work whatever it can do, so it looks around only when it is asked. */
  async start(): Promise<void> {
    const { role, maxAgents, isAlone } = this.config;
    if (!role.works) return;
    await this.nodes.amendOffer({ labels: tidyLabels(role.labels), capacity: maxAgents });
    if (isAlone) return;
    this.notices.listen('agents', () => void this.lookAround().catch(this.shutdown.faultLog('workers')));
    await this.lookAround();
    void this.keepLooking();
  }

  async lookAround(): Promise<void> {
    if (!this.executors || performance.now() - this.executors.at > TRUST_EXECUTORS_MS)
      this.executors = { names: workingExecutors(this.config.home), at: performance.now() };
    const executors = await this.executors.names;
    await this.nodes.amendOffer({ executors, agents: await this.agents.installedHere() });
  }

  /** Whether this worker has a copy of the repository, which it makes now if it must. */
  async reaches(board: Board): Promise<boolean> {
    if (this.copied.has(board.repository)) return true;
    const trouble = await board.repository.mirror
      .lastBase()
      .then(noop, (error: unknown) => clip(messageOf(error), 300));
    if (!trouble) this.copied.add(board.repository);
    await this.note(board, trouble ?? undefined);
    return !trouble;
  }

  /** The same, for a caller whom others wait behind. A copy that is slow goes on, and is a trouble until it is made. */
  async reachesSoon(board: Board): Promise<boolean> {
    if (this.copied.has(board.repository)) return true;
    const answer = await within(QUICK_COPY_MS, this.reaches(board));
    if (answer === undefined && !this.copied.has(board.repository))
      await this.note(board, `${this.config.name} is still making one.`);
    return answer ?? false;
  }

  private note({ repositoryKey: repository }: Board, message: string | undefined): Promise<void> {
    const others = this.nodes.offer.troubles.filter((trouble) => trouble.repository !== repository);
    const troubles = message ? sortBy([...others, { repository, message }], ['repository']) : others;
    return this.nodes.amendOffer({ troubles });
  }

  private async keepLooking(): Promise<void> {
    const { signal } = this.shutdown;
    while (await delay(LOOK_EVERY_MS, true, { signal }).catch(noop)) {
      await this.lookAround().catch(this.shutdown.faultLog('workers'));
      for (const { repository } of this.nodes.offer.troubles) {
        this.boards
          .of(partsOf(repository))
          .then((board) => this.reaches(board))
          .catch(this.shutdown.faultLog('workers'));
      }
    }
  }
}
