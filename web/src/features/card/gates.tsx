import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button';
import { Spinner } from '../../ui/spinner';
import { Menu } from '../../ui/menu';
import { Section } from '../../ui/section';
import { Commit } from '../../ui/stamps';
import { GateList, type GateControls } from '../move/gate-list';
import { Refusal } from '../move/move-notices';
import { isUnmet } from '../move/unmet';
import type { Moves } from '../move/use-moves';
import { PlanVerdict } from '../plan/plan-verdict';
import { ApproveButton } from './approve-button';
import type { Card } from './card.operations';
import { Passages } from './passages';
import { StopButton } from './stop-button';
import { WaiveButton } from './waivers';

interface Props {
  card: Card;
  /** The commit that an approval would be of. */
  commit?: string;
  readOnly: boolean;
  isAdmin: boolean;
  moves: Moves;
}

/** Why the card cannot advance, and the ways to move it. */
export function Gates({ card, commit, readOnly, isAdmin, moves }: Props) {
  const { id: cardId, lane: from, gates, pendingMove, attention } = card;
  const { nameOf } = moves;
  const forward = card.moves.find(({ needsReason }) => !needsReason);
  const others = card.moves
    .filter((move) => move !== forward)
    .map(({ to, needsReason }) => ({
      label: nameOf(to),
      onSelect: () => (needsReason ? moves.askReason : moves.send)({ cardId, from, to }),
    }));

  const attempt = moves.attempts.find((one) => one.cardId === cardId);
  const refused = attempt?.state === 'refused' ? attempt : undefined;
  const untold = gates.filter(
    ({ gate, message }) => !refused?.unmet?.some((told) => told.gate === gate && told.message === message),
  );
  const met = gates.filter(({ state }) => state === 'met').length;
  const waived = gates.filter(({ state }) => state === 'waived').length;
  const tally = `${String(met)} of ${String(gates.length)} met`;
  const note = forward && `${tally} for ${nameOf(forward.to)}${waived > 0 ? `, and ${String(waived)} waived` : ''}`;

  const dismiss = () => moves.dismiss(cardId);
  const approvals: Partial<Record<string, ReactNode>> = {
    approval: commit && <ApproveButton cardId={cardId} commit={commit} look="plain" onDone={dismiss} />,
    plan_approval: card.revision > 0 && (
      <PlanVerdict cardId={cardId} revision={card.revision} look="plain" onDone={dismiss} />
    ),
  };
  const controls: GateControls = (gate) => {
    if (readOnly || !gates.some((one) => one.gate === gate && isUnmet(one))) return {};
    return {
      beside: isAdmin && <WaiveButton cardId={cardId} name={gate} onDone={dismiss} />,
      // A card that asks for the approval has its button at the top.
      below: attention?.reason !== gate && approvals[gate],
    };
  };

  const passedNote = card.landing?.unproven ? 'These do not cover what landed' : 'As the card went through them';
  return (
    <Section title="Gates" note={card.delivery ? passedNote : gates.length > 0 && note}>
      {!readOnly && (
        <div className="flex gap-2 pb-1 empty:hidden">
          {forward && (
            <Button
              look={gates.some(isUnmet) ? 'plain' : 'primary'}
              disabled={pendingMove !== null || attempt?.state === 'asking'}
              onClick={() => moves.send({ cardId, from, to: forward.to })}
            >
              Move to {nameOf(forward.to)} <ArrowRight />
            </Button>
          )}
          {others.length > 0 && (
            <Menu items={others} look={forward ? 'quiet' : 'plain'}>
              Move elsewhere
            </Menu>
          )}
        </div>
      )}
      {pendingMove && attention?.reason !== 'ci' && (
        <div role="status" className="flex min-h-10 items-center gap-2 rounded-lg border bg-sunken py-1.5 pr-1.5 pl-3">
          <Spinner />
          <p className="flex-1">
            The move to {nameOf(pendingMove.to)} waits for the checks of <Commit sha={pendingMove.commit} />
          </p>
          {!readOnly && <StopButton cardId={cardId} />}
        </div>
      )}
      {refused && <Refusal attempt={refused} moves={moves} subject="The card" controls={controls} />}
      {untold.length > 0 && <GateList gates={untold} controls={controls} />}
      {card.delivery && <Passages key={card.provenCommit} cardId={cardId} nameOf={nameOf} />}
      {gates.length === 0 && !card.delivery && (
        <p className="text-muted">
          {forward
            ? `No gate guards ${nameOf(forward.to)}.`
            : `No gates apply in ${nameOf(from)}. A move from here needs only a reason.`}
        </p>
      )}
    </Section>
  );
}
