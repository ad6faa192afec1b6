import { Injectable } from '@nestjs/common';
import { actorOn, type Actor } from '../../protocol/actor.js';
import { readCardEdit, readNewCard, type CardSource } from '../../protocol/card-input.js';
import { assignCard } from '../../protocol/commands/assign.command.js';
import { refuse, type Command } from '../../protocol/commands/command.js';
import { createCard, denyCreation } from '../../protocol/commands/create.command.js';
import { changeDependencies, type DependencyChange } from '../../protocol/commands/depend.command.js';
import { editCard, type Seen } from '../../protocol/commands/edit.command.js';
import { orderDelivery } from '../../protocol/commands/order.command.js';
import { revokeWaiver, waive, type WaiverInput } from '../../protocol/commands/override.command.js';
import { moveCard } from '../../protocol/commands/move.command.js';
import { approveAsked } from '../../protocol/commands/plan.command.js';
import { publishCard } from '../../protocol/commands/early-publish.command.js';
import { archiveCard, pauseCard, restoreCard, resumeCard } from '../../protocol/commands/shelve.command.js';
import { askForNewPlan, rejectSplit } from '../../protocol/commands/split.command.js';
import {
  answerQuestion,
  cancelDelivery,
  messageRun,
  retryCard,
  stopCard,
  stopWork,
} from '../../protocol/commands/steer.command.js';
import type { Order } from '../../protocol/delivery.js';
import { isGoal } from '../../protocol/graph/links.js';
import { repositoriesOf } from '../../protocol/graph/span.js';
import { conflict, Refusal } from '../../protocol/refusal.js';
import { People } from '../accounts/people.js';
import { BoardsService } from '../boards/boards.service.js';
import { Censor } from '../boards/censor.js';
import { Policies } from '../boards/policies.js';
import { metricNamesOf } from '../boards/policy.js';
import { CardDoor, type Target } from './card.door.js';
import { CardReader, type CardView } from './card.reader.js';
import { CardStore } from './card.store.js';
import { Goals } from './goals.js';

/** What callers can do to a card, other than move it. Each parses its input and goes through the door. */
@Injectable()
export class CardsService {
  constructor(
    private readonly door: CardDoor,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly censor: Censor,
    private readonly store: CardStore,
    private readonly reader: CardReader,
    private readonly people: People,
    private readonly goals: Goals,
  ) {}

  async create(actor: Actor, boardId: string, source: CardSource): Promise<CardView | Refusal> {
    const board = await this.boards.open(actor, boardId);
    if (board instanceof Refusal) return board;
    const input = readNewCard(source);
    if (input instanceof Refusal) return input;
    const names = repositoriesOf(board, input);
    if (names instanceof Refusal) return names;
    const card = await this.censor.pass(actor, board.key, input);
    const refusal = denyCreation(actorOn(actor, board.key), card);
    if (refusal) return refusal;
    if (names.length < 2)
      return this.change(actor, { newOn: board.key }, createCard({ ...card, repository: names[0] }));
    const id = await this.goals.span(actor, board.key, card, names);
    return id instanceof Refusal ? id : this.reader.view(await this.store.get(id));
  }

  async edit(actor: Actor, cardId: string, source: CardSource, seen?: Seen): Promise<CardView | Refusal> {
    return this.change(actor, cardId, await this.editing(actor, cardId, source, seen));
  }

  /** The command that makes an edit, or says what is wrong with it. */
  async editing(actor: Actor, cardId: string, source: CardSource, seen?: Seen): Promise<Command> {
    const board = await this.boards.openFor(actor, cardId);
    const edit = readCardEdit(source, board instanceof Refusal ? undefined : board.workflow);
    if (!(edit instanceof Refusal)) {
      const mentioned = await this.people.mentionedBy(actor, cardId, edit.comment);
      const censored = await this.censor.pass(actor, cardId, edit);
      return editCard({ ...censored, mentioned }, seen);
    }
    // A slip of the pen is only answered. A try at getting round a gate goes on the record.
    return { decide: () => (edit.gate ? refuse('edit', edit) : { events: [], answer: edit }) };
  }

  async stop(actor: Actor, cardId: string, keepOrder?: boolean | null): Promise<CardView | Refusal> {
    const goal = await this.asGoal(actor, cardId);
    if (goal) return goal.run || keepOrder ? this.change(actor, cardId, stopWork) : this.cancelDelivery(actor, cardId);
    return this.change(actor, cardId, keepOrder ? stopWork : stopCard);
  }

  async cancelDelivery(actor: Actor, cardId: string): Promise<CardView | Refusal> {
    if (!(await this.asGoal(actor, cardId))) return this.change(actor, cardId, cancelDelivery);
    return (await this.goals.cancelLanding(actor, cardId)) ?? this.reader.read(actor, cardId);
  }

  changeDependencies(actor: Actor, cardId: string, change: DependencyChange): Promise<CardView | Refusal> {
    return this.change(actor, cardId, changeDependencies(change));
  }

  rejectSplit(actor: Actor, cardId: string, note: string, proposalId?: number | null): Promise<CardView | Refusal> {
    return this.change(actor, cardId, rejectSplit(note, proposalId));
  }

  askForNewPlan(actor: Actor, cardId: string, note?: string | null): Promise<CardView | Refusal> {
    return this.change(actor, cardId, askForNewPlan(note));
  }

  retry(actor: Actor, cardId: string): Promise<CardView | Refusal> {
    return this.change(actor, cardId, retryCard);
  }

  /** Null is nobody. */
  async assign(actor: Actor, cardId: string, personId: string | null): Promise<CardView | Refusal> {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    return this.change(actor, card.id, assignCard(personId, await this.people.on(card.boardKey)));
  }

  setPaused(actor: Actor, cardId: string, paused: boolean): Promise<CardView | Refusal> {
    return this.change(actor, cardId, paused ? pauseCard : resumeCard);
  }

  setArchived(actor: Actor, cardId: string, archived: boolean): Promise<CardView | Refusal> {
    return this.change(actor, cardId, archived ? archiveCard : restoreCard);
  }

  answer(actor: Actor, cardId: string, text: string, questionId?: number | null): Promise<CardView | Refusal> {
    return this.change(actor, cardId, answerQuestion(text, questionId));
  }

  message(actor: Actor, cardId: string, text: string): Promise<CardView | Refusal> {
    return this.change(actor, cardId, messageRun(text));
  }

  /** With `commit`, only if the card is still at that commit. */
  approve(actor: Actor, cardId: string, commit?: string | null): Promise<CardView | Refusal> {
    return this.change(actor, cardId, approveAsked(commit));
  }

  /** Nothing moves a card of a manual board but a person, so there this also asks for the move. */
  async approveAndLand(actor: Actor, cardId: string, commit?: string | null): Promise<CardView | Refusal> {
    const card = await this.change(actor, cardId, approveAsked(commit, true));
    if (card instanceof Refusal) return card;
    if (card.delivery) return this.deliver(actor, card.id, 'land', commit);
    const { manual, workflow } = await this.boards.get(card.boardId);
    const next = workflow.after(workflow.lane(card.lane));
    if (!manual || !next || !workflow.isLast(next)) return card;
    await this.door.submit(actor, card.id, moveCard({ to: next.id, from: card.lane }));
    return this.reader.read(actor, card.id);
  }

  /** With `commit`, only if that is the commit that was proven. To deliver a goal is to deliver its sub-cards. */
  async deliver(
    actor: Actor,
    cardId: string,
    goal: Order['goal'],
    commit?: string | null,
  ): Promise<CardView | Refusal> {
    const whole = await this.asGoal(actor, cardId);
    if (!whole)
      return this.change(actor, cardId, goal === 'publish' ? publishCard(commit) : orderDelivery(goal, commit));
    if (commit) return conflict(`${whole.id} is a goal, and has no commit of its own. Name none, or name a sub-card.`);
    const refusal = await (goal === 'land' ? this.goals.land(actor, cardId) : this.goals.publish(actor, whole));
    return refusal ?? this.reader.read(actor, cardId);
  }

  async waive(actor: Actor, cardId: string, waiver: WaiverInput): Promise<CardView | Refusal> {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const board = await this.boards.of(card);
    const policy =
      waiver.kind === 'metric' && (await this.policies.at(board, await board.repository.mirror.recentBase()));
    if (policy instanceof Refusal) return policy;
    return this.change(actor, card.id, waive(waiver, policy ? metricNamesOf(policy) : []));
  }

  revokeWaiver(actor: Actor, cardId: string, waiver: Omit<WaiverInput, 'reason'>): Promise<CardView | Refusal> {
    return this.change(actor, cardId, revokeWaiver(waiver));
  }

  private async asGoal(actor: Actor, cardId: string) {
    const card = await this.store.open(actor, cardId);
    return card instanceof Refusal || !isGoal(card) ? undefined : card;
  }

  async change(actor: Actor, target: Target, command: Command): Promise<CardView | Refusal> {
    const result = await this.door.submit(actor, target, command);
    return result instanceof Refusal ? result : (result.answer ?? this.reader.view(result.card));
  }
}
