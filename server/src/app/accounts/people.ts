import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { boardKeyOf, PERSON_ROLES, type Actor, type Person } from '../../protocol/actor.js';
import { mentionedIn } from '../../protocol/inbox.js';

/** Those who can be assigned a card, or mentioned on one. */
@Injectable()
export class People {
  constructor(private readonly db: Database) {}

  on(boardKey: string): Promise<Person[]> {
    return this.db.token.findMany({
      where: { revokedAt: null, role: { in: [...PERSON_ROLES] }, OR: [{ boardKey }, { boardKey: null }] },
      select: { id: true, name: true },
      orderBy: { name: 'asc' },
    });
  }

  /** The ids of the others whom a comment on the card names. */
  async mentionedBy(actor: Actor, cardId: string, comment: string | undefined): Promise<string[] | undefined> {
    if (!comment || !/[@＠]/.test(comment)) return undefined;
    const people = await this.on(boardKeyOf(cardId.trim().toUpperCase()).replaceAll('\0', ''));
    return mentionedIn(comment, people).filter((id) => id !== actor.id);
  }
}
