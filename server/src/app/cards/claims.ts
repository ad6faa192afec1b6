import { Injectable } from '@nestjs/common';
import { AgentFailure } from '../../infra/acp/agent-failure.js';
import { Config } from '../../infra/config/config.js';
import { SYSTEM, type Actor } from '../../protocol/actor.js';
import { claimCard } from '../../protocol/commands/claim.command.js';
import { failRun, type Failure } from '../../protocol/commands/failure.command.js';
import { onWorker } from '../../protocol/commands/worker.command.js';
import { conflict, Refusal, unavailable } from '../../protocol/refusal.js';
import { messageOf } from '../../protocol/text.js';
import { CardDoor } from './card.door.js';
import { CardStore } from './card.store.js';
import { CardWorkers } from './card.workers.js';
import { Handovers } from './handovers.js';
import { Workplaces, type Handover } from './workplaces.js';

const OVERTAKEN = conflict('The card has just gone to a worker. Claim it again.');

/** Lets an outside agent or a person take a card's present lane, in a worktree on the card's worker. */
@Injectable()
export class Claims {
  private readonly prepare;

  constructor(
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly workers: CardWorkers,
    private readonly workplaces: Workplaces,
    private readonly handovers: Handovers,
    private readonly config: Config,
  ) {
    this.prepare = workers.define('claim', (cardId, isNew: boolean) => this.prepareHere(cardId, isNew));
  }

  async claim(actor: Actor, cardId: string): Promise<Handover | Refusal> {
    const found = await this.store.open(actor, cardId);
    if (found instanceof Refusal) return found;
    const worker = await this.workers.candidateFor(await this.handovers.leaveUnfit(found));
    if (worker instanceof Refusal) return worker;
    const result = await this.door.submit(actor, found.id, onWorker(worker, claimCard, OVERTAKEN));
    if (result instanceof Refusal) return result;
    const { card, answer } = result;
    if (answer instanceof Refusal) return answer;

    const prepared = await this.prepare(card.id, answer.isNew).catch(failureOf);
    const made = prepared instanceof Refusal ? failureOf(prepared.message) : prepared;
    if ('worktree' in made) return made;
    if (answer.isNew) await this.door.submit(SYSTEM, card.id, failRun(card.run?.id ?? '', made));
    return made.kind === 'misconfigured' ? conflict(made.cause) : unavailable(`A fault of the machine: ${made.cause}`);
  }

  private async prepareHere(id: string, isNew: boolean): Promise<Handover | Failure> {
    const { isAlone, name } = this.config;
    const handover = await this.workplaces.occupy(id, () => this.workplaces.prepare({ id }, isNew)).catch(failureOf);
    return isAlone || !('worktree' in handover) ? handover : { ...handover, worker: name };
  }
}

const failureOf = (error: unknown): Failure =>
  error instanceof AgentFailure
    ? { kind: 'misconfigured', cause: error.message }
    : { kind: 'machine_fault', cause: `the worktree could not be made ready: ${messageOf(error)}` };
