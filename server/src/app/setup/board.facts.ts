import { Injectable } from '@nestjs/common';
import { isNotNil, uniq } from 'es-toolkit';
import { shownSteps, type Step } from '../../fitness/proposal/description.js';
import type { Actor } from '../../protocol/actor.js';
import { Refusal } from '../../protocol/refusal.js';
import { budgetsFor } from '../../protocol/spending.js';
import { AgentsService } from '../boards/agents.service.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { SAMPLE_AGENT } from './sample.js';

const SCOPES = ['run', 'card', 'day'] as const;
const MEASURES = ['usd', 'tokens', 'minutes'] as const;

export interface ChecksInForce {
  steps: Step[];
  /** Whether some of them are the board's, and not the repository's. */
  areKept: boolean;
  trouble: string | null;
}

/** What holds on a board, with the defaults filled in, for the pages on which people change it. */
@Injectable()
export class BoardFacts {
  constructor(
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly agents: AgentsService,
  ) {}

  async checks(actor: Actor, boardId: string): Promise<ChecksInForce | Refusal> {
    const board = await this.boards.openRepository(actor, boardId);
    if (board instanceof Refusal) return board;
    const trouble = await this.policies.trouble(board);
    const base = await board.repository.mirror.lastBase();
    const [policy, own, mask] = await Promise.all([
      this.policies.at(board, base),
      this.policies.at(board, base, {}),
      this.policies.maskOf(board),
    ]);
    if (policy instanceof Refusal) return { steps: [], areKept: false, trouble };
    const steps = shownSteps({ config: policy.config, dimensions: policy.local }, null, mask);
    return { steps, areKept: own instanceof Refusal || own.digest !== policy.digest, trouble };
  }

  async caps(actor: Actor, boardId: string) {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const specialists = board.workflow.lanes.flatMap((lane) => lane.specialists);
    const each = (specialists.length > 0 ? specialists : [null]).map((specialist) => budgetsFor({}, specialist));
    return SCOPES.flatMap((scope) =>
      MEASURES.map((measure) => ({
        scope,
        measure,
        set: board.settings.budgets?.[scope]?.[measure] ?? null,
        byDefault: uniq(each.map((budgets) => budgets[scope][measure]).filter(isNotNil)).sort((a, b) => a - b),
      })),
    );
  }

  /** An admin of one board may choose among the server's agents, but not see how they are started. */
  async agentChoices(actor: Actor, boardId: string) {
    const board = await this.boards.openAsAdmin(actor, boardId);
    if (board instanceof Refusal) return board;
    return (await this.agents.views())
      .filter(({ id }) => id !== SAMPLE_AGENT || id === board.agent)
      .map(({ id, name = id, path }) => ({ id, name, found: path !== null }));
  }
}
