import { Injectable } from '@nestjs/common';
import { denyOutsider, type Actor } from '../../protocol/actor.js';
import { checkDraft, draftOfCard } from '../../protocol/card-draft.js';
import type { Situation } from '../../protocol/commands/command.js';
import { Refusal } from '../../protocol/refusal.js';
import { CardDoor } from './card.door.js';

/** What an editor asks before it saves. It goes through the door to be judged as the save will be, and changes nothing. */
@Injectable()
export class CardDrafts {
  constructor(private readonly door: CardDoor) {}

  open(actor: Actor, cardId: string) {
    return this.ask(actor, cardId, draftOfCard);
  }

  check(actor: Actor, cardId: string, yaml: string, base: unknown) {
    return this.ask(actor, cardId, (situation) => checkDraft(situation, yaml, base));
  }

  private async ask<Answer>(actor: Actor, cardId: string, answer: (situation: Situation) => Answer) {
    const result = await this.door.submit<Answer | Refusal>(actor, cardId, {
      decide: (situation) => ({ events: [], answer: denyOutsider(situation.actor) ?? answer(situation) }),
    });
    return result instanceof Refusal ? result : result.answer;
  }
}
