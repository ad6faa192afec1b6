import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { asId, boardKeyOf, type Actor } from '../../protocol/actor.js';
import { MAX_NOTE_LENGTH } from '../../protocol/card-input.js';
import type { Card } from '../../protocol/card.js';
import { moveCard, type Verdict } from '../../protocol/commands/move.command.js';
import type { CardEvent } from '../../protocol/events.js';
import { failed } from '../../protocol/gates/gate.js';
import { unmetAmong } from '../../protocol/gates/gates.js';
import type { Move } from '../../protocol/gates/transition.gate.js';
import { invalid, notFound, Refusal } from '../../protocol/refusal.js';
import { Censor } from '../boards/censor.js';
import { CardDoor } from './card.door.js';
import { CardFeed } from './card.feed.js';
import { CardHistory } from './card.history.js';
import { CardReader, type CardView } from './card.reader.js';
import { CARD_ID, CardStore } from './card.store.js';
import { viewOfGate, type GateView } from './card.views.js';

/** Agents give up on a tool call after about half a minute. With the answer's own trip, this stays within 20 seconds. */
const WAIT_MS = 19_000;

export type MoveResult = Omit<Verdict, 'unmet'> & { unmet: GateView[] };

@Injectable()
export class MovesService {
  constructor(
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly reader: CardReader,
    private readonly history: CardHistory,
    private readonly feed: CardFeed,
    private readonly censor: Censor,
    private readonly shutdown: Shutdown,
  ) {}

  /** Asks for a move. If checks must run first, it waits for them for a while, unless told not to. */
  async move(actor: Actor, cardId: string, asked: Move, { wait = true } = {}): Promise<MoveResult | Refusal> {
    const move = { ...asked, after: asked.after?.trim().toUpperCase() };
    if ((move.reason?.length ?? 0) > MAX_NOTE_LENGTH)
      return invalid(`A reason holds at most ${MAX_NOTE_LENGTH} characters.`);
    if ((move.position ?? 0) < 0) return invalid('A position is 0 or more.');
    const misplaced = denyAfter(asId(cardId), move);
    if (misplaced) return misplaced;

    const deadline = Date.now() + WAIT_MS;
    const result = await this.door.submit(actor, cardId, moveCard(await this.censor.pass(actor, cardId, move)));
    if (result instanceof Refusal) return result;
    const { card, answer } = result;
    const decided = wait && answer.requestId !== undefined && (await this.waitFor(card, answer.requestId, deadline));
    return decided || { ...answer, unmet: answer.unmet.map(viewOfGate) };
  }

  /** Waits for a pending move without asking for it again, so it never starts a check. */
  async await(actor: Actor, cardId: string, requestId: number): Promise<MoveResult | Refusal> {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    if (!(await this.history.hasRequest(card.id, requestId)))
      return notFound(`${card.id} has no request ${requestId}.`);

    const decided = await this.waitFor(card, requestId, Date.now() + WAIT_MS);
    if (decided) return decided;
    const gates = await this.reader.gates(actor, cardId);
    if (gates instanceof Refusal) return gates;
    return { outcome: 'pending', lane: card.lane, unmet: unmetAmong(gates), requestId };
  }

  /** The card, as soon as it is past this version, or else when the wait is over. */
  async awaitChange(actor: Actor, cardId: string, version: number): Promise<CardView | Refusal> {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const hasChanged = async () => (await this.store.get(card.id)).version > version || undefined;
    await this.until(card.id, hasChanged, Date.now() + WAIT_MS);
    return this.reader.read(actor, card.id);
  }

  private async waitFor({ id }: Card, requestId: number, deadline: number): Promise<MoveResult | undefined> {
    const end = await this.until(id, () => this.history.endOfRequest(id, requestId), deadline);
    return end && resultOf(end, (await this.store.get(id)).lane);
  }

  private until<T>(cardId: string, look: () => Promise<T | undefined>, deadline: number): Promise<T | undefined> {
    return this.shutdown.scope(async (waiting) => {
      const timer = setTimeout(() => {
        waiting.abort();
      }, deadline - Date.now());
      const found = await this.feed.until(cardId, look, waiting.signal);
      clearTimeout(timer);
      return found;
    });
  }
}

function denyAfter(cardId: string, { after, position }: Move): Refusal | undefined {
  if (typeof after !== 'string') return undefined;
  if (typeof position === 'number') return invalid('Give `after` or `position`, not both.');
  const isNeighbour =
    after.length < 40 && CARD_ID.test(after) && after !== cardId && boardKeyOf(after) === boardKeyOf(cardId);
  return after === '' || isNeighbour
    ? undefined
    : invalid('`after` is the id of another card of the board, or empty for the top.');
}

function resultOf(end: CardEvent, lane: string): MoveResult {
  if (end.type === 'moved') return { outcome: 'moved', lane: end.to, unmet: [] };
  if (end.type === 'request_refused') return { outcome: 'refused', lane, unmet: end.unmet.map(viewOfGate) };
  const why = end.type === 'request_cancelled' ? end.why : '';
  const cancelled = failed(
    `The request was cancelled. ${why}`,
    'Read the card, and ask again if it should still move.',
  );
  return { outcome: 'refused', lane, unmet: [{ gate: 'transition', ...cancelled }] };
}
