import { Injectable } from '@nestjs/common';
import { asId, SYSTEM, type Actor } from '../../protocol/actor.js';
import { askPerson, receiveLetter, sendLetter } from '../../protocol/commands/talk.command.js';
import { Refusal } from '../../protocol/refusal.js';
import { Censor } from '../boards/censor.js';
import { CardDoor } from './card.door.js';
import { CardStore } from './card.store.js';

/** Carries a run's question to a person, and its message to another card. */
@Injectable()
export class TalkService {
  constructor(
    private readonly door: CardDoor,
    private readonly store: CardStore,
    private readonly censor: Censor,
  ) {}

  async ask(actor: Actor, cardId: string, asked: { question: string; choices?: string[] }) {
    const { question, choices } = await this.censor.pass(actor, cardId, asked);
    const result = await this.door.submit(actor, cardId, askPerson(question, choices));
    return result instanceof Refusal ? result : (result.answer ?? { questionId: result.card.version });
  }

  /** The sender's card is saved first, so that no race gets a message past its cap. */
  async message(actor: Actor, cardId: string, written: { to: string; text: string }) {
    const [{ text }, [to]] = await Promise.all([
      this.censor.pass(actor, cardId, written),
      this.store.getMany([asId(written.to)]),
    ]);
    const sent = await this.door.submit(actor, cardId, sendLetter(to, text));
    if (sent instanceof Refusal) return sent;
    if (sent.answer) return sent.answer;
    const letter = { from: sent.card.id, by: actor.name, text };
    const received = await this.door.submit(SYSTEM, to?.id ?? '', receiveLetter(letter));
    if (received instanceof Refusal) return received;
    return { to: received.card.id, isLive: received.card.run?.unread !== undefined };
  }
}
