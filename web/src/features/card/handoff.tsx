import { Undo2 } from 'lucide-react';
import { Sentence } from '../../ui/sentence';
import type { Card } from './card.operations';

/** A card that came back for a conflict, a failed check or a remark meets all its gates, so they do not say why. */
export function Handoff({ card, nameOf }: { card: Card; nameOf: (lane: string) => string }) {
  const { handoff, attention, landing } = card;
  if (!handoff?.reason || landing || attention?.reason === 'blocked') return null;
  return (
    <section aria-label="Why the card is here" className="space-y-1 rounded-lg border bg-sunken p-3">
      <h3 className="flex items-center gap-2 font-semibold">
        <Undo2 /> {handoff.by} sent it here from {nameOf(handoff.from)}
      </h3>
      <p tabIndex={0} className="max-h-40 overflow-y-auto whitespace-pre-wrap">
        <Sentence text={handoff.reason} />
      </p>
    </section>
  );
}
