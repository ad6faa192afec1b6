import { Injectable } from '@nestjs/common';
import { Database } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import type { Evidence } from '../../protocol/evidence.js';
import { changeIn, whyNoChange } from '../../protocol/facts.js';
import { Refusal } from '../../protocol/refusal.js';
import { endsFlaky, whyStale } from '../../protocol/standing.js';
import { BoardsService } from '../boards/boards.service.js';
import { CardStore } from './card.store.js';
import { FactGatherer } from './fact.gatherer.js';

const SHOWN = 100;

/** Shows a card's evidence, and works out on each read how much of it still holds. */
@Injectable()
export class CardProof {
  constructor(
    private readonly db: Database,
    private readonly store: CardStore,
    private readonly boards: BoardsService,
    private readonly gatherer: FactGatherer,
  ) {}

  /** The newest attempts, oldest first, each with its whole report. */
  async of(actor: Actor, cardId: string) {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const found = await this.db.evidence.findMany({ where: { cardId: card.id }, orderBy: { id: 'desc' }, take: SHOWN });
    if (found.length === 0) return [];

    const rows = found.reverse().map(({ record, detail }) => ({ record: record as unknown as Evidence, detail }));
    const records = rows.map(({ record }) => record);
    const facts = await this.gatherer.gather(await this.boards.of(card), card, { work: true }, 'recent');
    const change = changeIn(facts);
    return rows.map(({ record, detail }, index) => {
      const { kind, outcome, summary, commit, by, at } = record;
      return {
        ...{ kind, outcome, summary, commit, by: by.name, at: new Date(at).toISOString(), detail },
        stale: change ? whyStale(record, card, change) : `It cannot be told whether this holds: ${whyNoChange(facts)}`,
        flaky: endsFlaky(records.slice(0, index + 1), card),
        forLanding: 'forLanding' in record,
      };
    });
  }
}
