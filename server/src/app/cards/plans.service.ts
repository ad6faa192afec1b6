import { Injectable } from '@nestjs/common';
import { isNotNil, pick } from 'es-toolkit';
import { Database } from '../../infra/database/database.js';
import type { Actor } from '../../protocol/actor.js';
import type { CardSource } from '../../protocol/card-input.js';
import type { Card } from '../../protocol/card.js';
import { approvePlan, restorePlan, returnPlan } from '../../protocol/commands/plan.command.js';
import { plannedIn, planningOf, revisedBy, type PlanEvent } from '../../protocol/planning.js';
import { invalid, notFound, Refusal } from '../../protocol/refusal.js';
import type { Sections } from '../../protocol/sections.js';
import type { CardView } from './card.reader.js';
import { CardStore } from './card.store.js';
import { CardsService } from './cards.service.js';
import { changesBetween } from './plan-diff.js';

const REVISIONS_LISTED = 200;

export type RevisionView = Exclude<Awaited<ReturnType<PlansService['revisions']>>, Refusal>[number];

/** The revisions of a card's plan, and what people say of them. `seen` is the revision that the person read. */
@Injectable()
export class PlansService {
  constructor(
    private readonly db: Database,
    private readonly store: CardStore,
    private readonly cards: CardsService,
  ) {}

  /** Newest first. */
  async revisions(actor: Actor, cardId: string) {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const [rows, verdicts] = await Promise.all([
      this.db.revision.findMany({
        where: { cardId: card.id },
        omit: { sections: true, cardId: true },
        orderBy: { number: 'desc' },
        take: REVISIONS_LISTED,
      }),
      this.verdicts(card.id),
    ]);
    return rows.map((row) => ({
      ...row,
      at: row.at.toISOString(),
      verdicts: verdicts.filter(({ revision }) => revision === row.number),
    }));
  }

  /** By default the newest, against the one before it. Revision 0 is the card with no plan. */
  async compare(actor: Actor, cardId: string, asked: { from?: number | null; to?: number | null }) {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const to = asked.to ?? planningOf(card).revision;
    const from = asked.from ?? Math.max(to - 1, 0);
    const [before, after] = await Promise.all([this.sectionsAt(card, from), this.sectionsAt(card, to)]);
    if (after instanceof Refusal) return after;
    if (before instanceof Refusal) return before;
    return { from, to, sections: after, changes: changesBetween(before, after) };
  }

  async approve(actor: Actor, cardId: string, seen: number | null | undefined, source: CardSource, base?: unknown) {
    if (source.yaml?.trim() === '') return invalid('The edit is empty, so nothing was approved.');
    const hasEdit = isNotNil(source.yaml) || isNotNil(source.fields);
    const edit = hasEdit ? await this.cards.editing(actor, cardId, source, { base }) : undefined;
    return this.cards.change(actor, cardId, approvePlan(seen, edit));
  }

  requestChanges(actor: Actor, cardId: string, note: string, seen?: number | null): Promise<CardView | Refusal> {
    return this.cards.change(actor, cardId, returnPlan(note, seen));
  }

  async restore(actor: Actor, cardId: string, number: number, seen?: number | null): Promise<CardView | Refusal> {
    const card = await this.store.open(actor, cardId);
    if (card instanceof Refusal) return card;
    const sections = await this.sectionsAt(card, number);
    if (sections instanceof Refusal) return sections;
    const edit = await this.cards.editing(actor, card.id, {
      fields: pick(sections, revisedBy(sections, card.sections)),
    });
    return this.cards.change(actor, card.id, restorePlan(edit, seen ?? planningOf(card).revision));
  }

  private async sectionsAt(card: Card, number: number): Promise<Record<string, unknown> | Refusal> {
    if (number === 0) return {};
    const row = await this.db.revision.findUnique({ where: { cardId_number: { cardId: card.id, number } } });
    if (row) return plannedIn(row.sections as Sections);
    return notFound(`${card.id} has no revision ${number}. Its plan is at ${planningOf(card).revision}.`);
  }

  private async verdicts(cardId: string) {
    const where = { cardId, type: { in: ['plan_approved', 'plan_returned'] } };
    const rows = await this.db.event.findMany({ where, orderBy: { id: 'desc' }, take: REVISIONS_LISTED });
    return rows.reverse().map(({ data, actor, at }) => {
      const event = data as PlanEvent;
      const note = event.type === 'plan_returned' ? event.note : null;
      return { revision: event.revision, by: (actor as { name: string }).name, at: at.toISOString(), note };
    });
  }
}
