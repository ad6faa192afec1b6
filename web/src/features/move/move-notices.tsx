import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button';
import { PlaceLink, type Place } from '../../ui/place';
import { GateList, type GateControls } from './gate-list';
import type { Attempt, Moves } from './use-moves';

interface RefusalProps {
  attempt: Attempt;
  moves: Moves;
  subject: ReactNode;
  controls?: GateControls;
}

export function Refusal({ attempt, moves, subject, controls }: RefusalProps) {
  const { cardId, to, unmet, message } = attempt;
  return (
    <div role="alert" className="space-y-2 rounded-lg border border-bad/35 bg-raised p-3">
      <div className="flex items-center justify-between">
        <p className="font-medium">
          {subject} did not move to {moves.nameOf(to)}
        </p>
        <Button look="quiet" aria-label="Dismiss" className="-m-1.5 px-1.5!" onClick={() => moves.dismiss(cardId)}>
          <X />
        </Button>
      </div>
      {message && <p>{message}</p>}
      {unmet && <GateList gates={unmet} controls={controls} />}
    </div>
  );
}

interface NoticesProps {
  refused: Attempt[];
  moves: Moves;
  placeOf: (cardId: string) => Place;
}

/** Refusals of cards whose panel is not open. A verdict can come minutes late, so these never take the focus. */
export function MoveNotices({ refused, moves, placeOf }: NoticesProps) {
  return refused.map((attempt) => (
    <div key={attempt.cardId} className="min-h-0 overflow-y-auto rounded-lg shadow-xl">
      <Refusal
        attempt={attempt}
        moves={moves}
        subject={
          <PlaceLink to={placeOf(attempt.cardId)} className="link">
            {attempt.cardId}
          </PlaceLink>
        }
      />
    </div>
  ));
}
