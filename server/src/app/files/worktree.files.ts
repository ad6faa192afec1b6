import { hostname, userInfo } from 'node:os';
import { Injectable } from '@nestjs/common';
import { attempt, limitAsync } from 'es-toolkit';
import { Config } from '../../infra/config/config.js';
import { Executors } from '../../infra/executors/executors.js';
import { askClerk } from '../../infra/files/clerk.js';
import type { Worktree } from '../../infra/git/worktree.js';
import { KeyedMutex } from '../../infra/keyed-mutex.js';
import { actorOnlyOn, boardKeyOf, type Actor } from '../../protocol/actor.js';
import { deedOf, readErrand, type AnswerTo, type Errand } from '../../protocol/files/errand.js';
import { Refusal, unavailable } from '../../protocol/refusal.js';
import { clip, messageOf } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from '../cards/card.store.js';
import { CardWorkers } from '../cards/card.workers.js';
import { Visits } from '../cards/visits.js';
import { TerminalAccess } from '../terminals/terminal.access.js';

/** Each errand is a process. */
const AT_ONCE = 4;

export interface Whereabouts {
  path: string;
  /** The machine's own name for itself, which other machines may not know it by. */
  host: string;
  user: string | null;
  /** In a team, the worker's name. */
  worker: string | null;
}

const asFault = (error: unknown) => unavailable(`A fault of the machine: ${clip(messageOf(error), 1000)}`);

/** The files of a card's worktree, for those who have the terminal permission. */
@Injectable()
export class WorktreeFiles {
  private readonly mutex = new KeyedMutex();
  private readonly ask = limitAsync(this.askHere.bind(this), AT_ONCE);
  private readonly runOnWorker;
  private readonly locateOnWorker;

  constructor(
    private readonly access: TerminalAccess,
    private readonly boards: BoardsService,
    private readonly cards: CardStore,
    private readonly visits: Visits,
    private readonly executors: Executors,
    private readonly config: Config,
    workers: CardWorkers,
  ) {
    this.runOnWorker = workers.define('files', (id, actor: Actor, errand: Errand) => this.runHere(actor, id, errand));
    this.locateOnWorker = workers.define('locate', (id) => this.locateHere(id));
  }

  async run<E extends Errand>(actor: Actor, cardId: string, asked: E): Promise<AnswerTo<E> | Refusal> {
    const card = await this.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const errand = readErrand(asked);
    if (errand instanceof Refusal) return errand;
    const answer = await this.runOnWorker(card.id, actorOnlyOn(actor, card.boardKey), errand).catch(asFault);
    return answer as AnswerTo<E> | Refusal;
  }

  async locate(actor: Actor, cardId: string): Promise<Whereabouts | Refusal> {
    const card = await this.open(actor, cardId);
    return card instanceof Refusal ? card : this.locateOnWorker(card.id).catch(asFault);
  }

  /** Sluice cannot see what their own editor changes, so they count as an author from now on. */
  async openInEditor(actor: Actor, cardId: string): Promise<Whereabouts | Refusal> {
    const where = await this.locate(actor, cardId);
    if (where instanceof Refusal) return where;
    return (await this.visits.touch(actor, cardId, 'opened the worktree in an editor')) ?? where;
  }

  private async open(actor: Actor, cardId: string) {
    const card = await this.cards.open(actor, cardId);
    return card instanceof Refusal ? card : ((await this.access.deny(actor, card.boardKey)) ?? card);
  }

  private async runHere(actor: Actor, cardId: string, errand: Errand) {
    if (errand.do === 'list' || errand.do === 'read') {
      const worktree = await this.visits.look(cardId);
      return worktree instanceof Refusal ? worktree : this.ask(worktree, errand);
    }
    // Two people's saves of one version must not both pass.
    return this.mutex.run(cardId, () => this.visits.during(cardId, (one) => this.change(actor, one, errand)));
  }

  /** The person is an author before the file changes, so that no crash leaves a change that is nobody's. */
  private async change(actor: Actor, worktree: Worktree, errand: Errand) {
    const refusal = await this.visits.touch(actor, worktree.cardId);
    if (refusal) return refusal;
    // What it replaces may be an agent's work that no checkpoint has yet.
    if (errand.do === 'save') await this.visits.keep(worktree);
    if (errand.do === 'delete' && !(await this.visits.keep(worktree)))
      return unavailable('No checkpoint could be taken, so nothing was deleted. Use a terminal.');
    const answer = await this.ask(worktree, errand);
    if (answer instanceof Refusal) return answer;
    await this.visits.touch(actor, worktree.cardId, deedOf(errand));
    await this.visits.keep(worktree);
    return answer;
  }

  private async askHere({ cardId, path }: Worktree, errand: Errand) {
    const { executor } = await this.boards.get(boardKeyOf(cardId));
    // A board's image need not have Node, nor its worker a sandbox.
    const name = executor === 'sandbox' ? 'sandbox' : 'host';
    return askClerk((access) => this.executors.get(name, access), path, errand);
  }

  private async locateHere(cardId: string): Promise<Whereabouts | Refusal> {
    const worktree = await this.visits.look(cardId);
    if (worktree instanceof Refusal) return worktree;
    const { isAlone, name } = this.config;
    // A container's user may have no name.
    const [, user] = attempt(() => userInfo().username);
    return { path: worktree.path, host: hostname(), user, worker: isAlone ? null : name };
  }
}
