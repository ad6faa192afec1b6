import { Injectable } from '@nestjs/common';
import { uniqBy } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import { nameKeyOf } from '../../protocol/account.js';
import { asId, boardKeyOf, PERSON_ROLES, type Actor, type Person } from '../../protocol/actor.js';
import { mentionedIn } from '../../protocol/inbox.js';
import { accountsOn } from './account.js';

/** Those who can be assigned a card, or mentioned on one. */
@Injectable()
export class People {
  constructor(private readonly db: Database) {}

  /** One for each name: its account, or else its newest token. */
  async on(boardKey: string): Promise<Person[]> {
    const people = uniqBy(await this.everyoneOn(boardKey), ({ name }) => nameKeyOf(name));
    return people.sort((one, other) => one.name.localeCompare(other.name));
  }

  /** The ids of the others whom a comment on the card names. */
  async mentionedBy(actor: Actor, cardId: string, comment: string | undefined): Promise<string[] | undefined> {
    if (!comment || !/[@＠]/.test(comment)) return undefined;
    const people = await this.everyoneOn(boardKeyOf(asId(cardId)).replaceAll('\0', ''));
    return mentionedIn(comment, people).filter((id) => id !== actor.id);
  }

  private async everyoneOn(boardKey: string): Promise<Person[]> {
    const select = { id: true, name: true };
    const lists = await Promise.all([
      this.db.account.findMany({ where: accountsOn(boardKey), select }),
      this.db.token.findMany({
        where: { revokedAt: null, role: { in: [...PERSON_ROLES] }, OR: [{ boardKey }, { boardKey: null }] },
        select,
        orderBy: { createdAt: 'desc' },
      }),
    ]);
    return lists.flat();
  }
}
