import { Button } from '../../ui/button';
import { Icon } from '../../ui/icon';
import { Menu } from '../../ui/menu';
import { Section } from '../../ui/section';
import { Commit } from '../../ui/stamps';
import { GateList } from '../move/gate-list';
import { Refusal } from '../move/move-notices';
import type { Moves } from '../move/use-moves';
import type { Card } from './card.operations';
import { StopButton } from './stop-button';

/** Why the card cannot advance, and the ways to move it. */
export function Gates({ card, readOnly, moves }: { card: Card; readOnly: boolean; moves: Moves }) {
  const { id: cardId, lane: from, gates, pendingMove } = card;
  const { nameOf } = moves;
  const forward = card.moves.find(({ needsReason }) => !needsReason);
  const others = card.moves
    .filter(({ needsReason }) => needsReason)
    .map(({ to }) => ({ label: nameOf(to), onSelect: () => moves.askReason({ cardId, from, to }) }));

  const attempt = moves.attempts.find((one) => one.cardId === cardId);
  const refused = attempt?.state === 'refused' ? attempt : undefined;
  const untold = gates.filter(
    ({ gate, message }) => !refused?.unmet?.some((told) => told.gate === gate && told.message === message),
  );
  const met = gates.filter(({ state }) => state === 'met').length;
  const note = forward && `${String(met)} of ${String(gates.length)} met for ${nameOf(forward.to)}`;

  return (
    <Section title="Gates" note={gates.length > 0 && note}>
      {!readOnly && (
        <div className="flex gap-2 pb-1">
          {forward && (
            <Button
              look={met === gates.length ? 'primary' : 'plain'}
              disabled={pendingMove !== null || attempt?.state === 'asking'}
              onClick={() => moves.send({ cardId, from, to: forward.to })}
            >
              Move to {nameOf(forward.to)} <Icon name="forward" />
            </Button>
          )}
          {others.length > 0 && (
            <Menu items={others} look={forward ? 'quiet' : 'plain'}>
              Move elsewhere
            </Menu>
          )}
        </div>
      )}
      {pendingMove && (
        <div role="status" className="flex min-h-10 items-center gap-2 rounded-lg border bg-sunken py-1.5 pr-1.5 pl-3">
          <Icon name="running" />
          <p className="flex-1">
            Checks are running on <Commit sha={pendingMove.commit} /> for {nameOf(pendingMove.to)}
          </p>
          {!readOnly && <StopButton cardId={cardId} />}
        </div>
      )}
      {refused && <Refusal attempt={refused} moves={moves} subject="The card" />}
      {untold.length > 0 && <GateList gates={untold} />}
      {gates.length === 0 && (
        <p className="text-muted">
          {forward
            ? `No gate guards ${nameOf(forward.to)}.`
            : `No gates apply in ${nameOf(from)}. A move from here needs only a reason.`}
        </p>
      )}
    </Section>
  );
}
