import { Injectable } from '@nestjs/common';
import type { Card } from '../../protocol/card.js';
import { briefOnParts, type OtherPart } from '../../protocol/graph/span.brief.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from './card.store.js';

/** Reads the parts of a card that spans repositories. */
@Injectable()
export class Parts {
  constructor(
    private readonly store: CardStore,
    private readonly boards: BoardsService,
  ) {}

  /** From the whole card or any part of it, in order. Any other card has none. */
  async of(card: Card): Promise<Card[]> {
    const whole = await this.wholeOf(card);
    return whole ? this.store.getMany(whole.subCards ?? []) : [];
  }

  /** What whoever works on a part is told of the rest. */
  async brief(card: Card): Promise<string | undefined> {
    const whole = card.isPart && (await this.wholeOf(card));
    if (!whole) return undefined;
    const others = (await this.of(whole)).filter(({ id }) => id !== card.id);
    return briefOnParts(whole, await Promise.all(others.map((part) => this.describe(part))));
  }

  private async wholeOf(card: Card): Promise<Card | undefined> {
    if (card.spans) return card;
    return card.isPart && card.parent ? this.store.get(card.parent) : undefined;
  }

  private async describe(part: Card): Promise<OtherPart> {
    const { repository, repositoryName } = await this.boards.of(part);
    const { delivery, floor } = part;
    const [from, to] = delivery?.landing
      ? [delivery.landing.onto, delivery.landing.commit]
      : [delivery?.mergeBase ?? floor, delivery?.commit];
    if (to) await repository.vault.bring(part.id);
    const patch = from && to ? await repository.mirror.diffs.patch(from, to) : undefined;
    return { id: part.id, repository: repositoryName, patch };
  }
}
