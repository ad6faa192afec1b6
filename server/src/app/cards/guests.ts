import { Injectable } from '@nestjs/common';

/** Something that works in a card's worktree without holding the card, as a terminal does. */
export interface Guest {
  cardId: string | null;
  /** Settles once it has stopped, and what it changed is saved. It never waits for the worktree. */
  end(why: string): Promise<void>;
}

/** Who is in this node's worktrees. Whoever is about to replace or remove one sends them away first. */
@Injectable()
export class Guests {
  private readonly present = new Set<Guest>();

  /** Returns the function to call on leaving. */
  admit(guest: Guest): () => void {
    this.present.add(guest);
    return () => this.present.delete(guest);
  }

  areIn(cardId: string): boolean {
    return [...this.present].some((guest) => guest.cardId === cardId);
  }

  async dismiss(cardId: string, why: string): Promise<void> {
    await Promise.all([...this.present].filter((guest) => guest.cardId === cardId).map((guest) => guest.end(why)));
  }

  async dismissAll(why: string): Promise<void> {
    await Promise.all([...this.present].map((guest) => guest.end(why)));
  }
}
