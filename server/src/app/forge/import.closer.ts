import { Injectable } from '@nestjs/common';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database } from '../../infra/database/database.js';
import { ForgeError } from '../../infra/forges/forge.js';
import { Nodes } from '../../infra/team/nodes.js';
import { SYSTEM } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { recordClosing, type ClosingFault } from '../../protocol/commands/issue.command.js';
import { closingDue, type IssueLink } from '../../protocol/issue.js';
import { partsOf } from '../../protocol/repository.js';
import { messageOf } from '../../protocol/text.js';
import { CardDoor } from '../cards/card.door.js';
import { CardFeed } from '../cards/card.feed.js';
import { CardStore } from '../cards/card.store.js';
import { Connections, KEY_IS_LOST } from './connections.js';
import { sourceOf } from './import.address.js';

/** Closes the issues of cards that have landed. What is owed is saved with the landing, and may be done twice. */
@Injectable()
export class IssueCloser {
  /** The sources that are being seen to. A forge that hangs holds up no other. */
  private readonly busy = new Set<string>();

  constructor(
    private readonly db: Database,
    private readonly cards: CardStore,
    private readonly door: CardDoor,
    private readonly connections: Connections,
    private readonly shutdown: Shutdown,
    feed: CardFeed,
    nodes: Nodes,
  ) {
    feed.share(
      'closing',
      ({ card, before }) => (closingDue(card) !== null && closingDue(before) === null) || undefined,
      () => nodes.leads && this.sweep(),
    );
  }

  /** Nothing need wait for it, since it may be cut off at any step. */
  sweep(): void {
    const where = { closeAt: { lte: new Date() }, source: { notIn: [...this.busy] } };
    void this.db.importedIssue
      .findMany({ where, select: { source: true }, distinct: 'source' })
      .then((due) => Promise.all(due.map(({ source }) => this.sweepSource(source))))
      .catch(this.shutdown.faultLog('issues'));
  }

  private async sweepSource(source: string): Promise<void> {
    if (this.busy.has(source)) return;
    this.busy.add(source);
    try {
      const where = { source, closeAt: { lte: new Date() } };
      for (const { cardId } of await this.db.importedIssue.findMany({ where, orderBy: { closeAt: 'asc' } })) {
        const card = await this.cards.get(cardId);
        if (this.shutdown.signal.aborted || !card.issue || closingDue(card) === null) continue;
        await this.door.submit(SYSTEM, cardId, recordClosing(await this.close(card, card.issue).catch(faultOf)));
      }
    } finally {
      this.busy.delete(source);
    }
  }

  private async close({ id, boardKey, delivery }: Card, { source, number }: IssueLink): Promise<ClosingFault | null> {
    // The card may work in another of the board's repositories, and that may well have an issue of this number.
    const label = this.connections
      .labels()
      .find(
        ({ repositoryKey, address }) => partsOf(repositoryKey).boardKey === boardKey && sourceOf(address) === source,
      );
    if (!label) return { cause: `${boardKey} is no longer connected to ${source}.`, isFinal: true };
    const connection = await this.connections.of(label.repositoryKey);
    if (!connection) return { cause: KEY_IS_LOST, isFinal: true };
    if (!(await connection.forge.issue(number))) return { cause: 'The forge no longer has it.', isFinal: true };
    await connection.forge.closeIssue(
      number,
      `Landed ${delivery?.landing ? `as ${delivery.landing.commit}` : 'in parts'}, by the card \`${id}\`.`,
    );
    return null;
  }
}

function faultOf(error: unknown): ClosingFault {
  const { status = null, limitedUntil = null } = error instanceof ForgeError ? error : {};
  const isRefused = status !== null && status >= 400 && status < 500 && status !== 408 && limitedUntil === null;
  return { cause: messageOf(error), isFinal: isRefused, limitedUntil };
}
