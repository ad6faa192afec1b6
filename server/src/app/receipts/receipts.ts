import { createPublicKey, type KeyObject } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Chore } from '../../infra/chore.js';
import { Shutdown } from '../../infra/config/shutdown.js';
import { Database } from '../../infra/database/database.js';
import { folderOf } from '../../infra/git/own-checkout.js';
import type { Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import { discreet } from '../../protocol/receipts/discretion.js';
import { keyIdOf, signEnvelope } from '../../protocol/receipts/envelope.js';
import { predicateOf } from '../../protocol/receipts/predicate.js';
import { statementOf } from '../../protocol/receipts/statement.js';
import { conflict, Refusal, unavailable } from '../../protocol/refusal.js';
import { messageOf } from '../../protocol/text.js';
import { BoardsService } from '../boards/boards.service.js';
import { Policies } from '../boards/policies.js';
import { CardFeed, EVERY_CARD } from '../cards/card.feed.js';
import { CardStore } from '../cards/card.store.js';
import { Dossiers } from './dossiers.js';
import { SigningKeys } from './signing-keys.js';

const AFTER_FAILURE_MS = 5 * 60_000;

export interface PublicKey {
  id: string;
  pem: string;
}

export interface Receipt {
  envelope: string;
  key: PublicKey;
}

const viewOfKey = (key: KeyObject): PublicKey => ({
  id: keyIdOf(key),
  pem: key.export({ type: 'spki', format: 'pem' }).toString(),
});

/** Gives each landed card one signed receipt. A card that is landed and has none is all that says that one is owed. */
@Injectable()
export class Receipts {
  /** Looks for such cards at the start, after a landing, and a while after a failure. */
  private readonly chore = new Chore(() => this.issueOwed().catch((error: unknown) => this.tryLater(error)), Infinity);

  constructor(
    private readonly db: Database,
    private readonly keys: SigningKeys,
    private readonly cards: CardStore,
    private readonly boards: BoardsService,
    private readonly policies: Policies,
    private readonly dossiers: Dossiers,
    private readonly shutdown: Shutdown,
    feed: CardFeed,
  ) {
    feed.doubts.listen(EVERY_CARD, () => this.chore.dueIn(0));
    feed.onEvent('landed', () => this.chore.dueIn(0));
  }

  async publicKey(): Promise<PublicKey | Refusal> {
    try {
      return viewOfKey(createPublicKey(await this.keys.current()));
    } catch (error) {
      return unavailable(messageOf(error));
    }
  }

  async of(actor: Actor, cardId: string): Promise<Receipt | Refusal> {
    const card = await this.cards.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const stored = () => this.db.receipt.findUnique({ where: { cardId: card.id } });
    const receipt = (await stored()) ?? (await this.issue(card)) ?? (await stored());
    if (receipt instanceof Refusal) return receipt;
    if (!receipt) return conflict(`${card.id} has not landed, and only a landed card has a receipt.`);
    return { envelope: receipt.envelope, key: viewOfKey(createPublicKey(receipt.publicKey)) };
  }

  /** Starts a sweep if one is due. Nothing need wait for it. */
  sweep(): void {
    this.chore.startIfDue();
  }

  private async issueOwed(): Promise<void> {
    const owed = await this.db.$queryRaw<{ cardId: string }[]>`
      SELECT "cardId" FROM "Delivery" delivery
      WHERE state = 'landed' AND NOT EXISTS (SELECT FROM "Receipt" WHERE "cardId" = delivery."cardId")`;
    for (const { cardId } of owed) {
      if (this.shutdown.signal.aborted) return;
      const refusal = await this.issue(await this.cards.get(cardId));
      if (refusal) this.tryLater(refusal);
    }
  }

  private tryLater(cause: unknown): void {
    this.shutdown.faultLog('receipts')(cause);
    this.chore.dueIn(AFTER_FAILURE_MS);
  }

  /** Of two that are made at once, the first to be stored is the receipt, and the other is never shown. */
  private async issue(card: Card): Promise<Refusal | undefined> {
    if (!card.delivery?.landing) return undefined;
    try {
      const board = await this.boards.of(card);
      const dossier = await this.dossiers.of(board, card, card.delivery.commit, card.delivery.landing);
      const nodes = await this.db.node.findMany({ select: { folders: true } });
      const folders = [...nodes.flatMap((node) => node.folders), folderOf(board.repo) ?? ''];
      const predicate = discreet(predicateOf(dossier), await this.policies.maskOf(board), folders);

      const key = await this.keys.current();
      const signed = {
        envelope: signEnvelope(statementOf(predicate), key),
        publicKey: viewOfKey(createPublicKey(key)).pem,
      };
      await this.db.receipt.createMany({ data: { cardId: card.id, ...signed }, skipDuplicates: true });
      return undefined;
    } catch (error) {
      return unavailable(`The receipt of ${card.id} cannot be made yet: ${messageOf(error)}`);
    }
  }
}
