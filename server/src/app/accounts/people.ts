import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import { PERSON_ROLES, type Person } from '../../protocol/actor.js';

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
}
