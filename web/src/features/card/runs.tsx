import { Maximize2 } from 'lucide-react';
import { Fold } from '../../ui/fold';
import { PlaceLink } from '../../ui/place';
import { Section } from '../../ui/section';
import { placeOfRun, RunFacts } from '../run/run-facts';
import { RunPane } from '../run/run-pane';
import type { Card } from './card.operations';
import { StopButton } from './stop-button';
import { usageInWords } from './usage';

export function Runs({ card, readOnly }: { card: Card; readOnly: boolean }) {
  const { id: cardId, boardId, runs, usage } = card;
  return (
    <Section title="Runs" note={runs.some(({ agent }) => agent) && usageInWords(usage)}>
      {runs.length === 0 && <p className="text-muted">No agent has worked on this card yet.</p>}
      <ul className="space-y-1 empty:hidden">
        {runs.toReversed().map((run, index) => (
          <li key={run.id} className="relative">
            {run.agent ? (
              <>
                <Fold summary={<RunFacts run={run} />} open={index === 0}>
                  <div className="mt-2 flex h-[min(36rem,70dvh)] flex-col overflow-hidden rounded-lg border">
                    <RunPane card={card} run={run} readOnly={readOnly} />
                  </div>
                </Fold>
                <PlaceLink
                  to={placeOfRun(boardId, cardId, run)}
                  aria-label={`Open the run of ${run.holder} in full`}
                  title="Open in full"
                  className="absolute top-1 right-0 rounded-md bg-raised p-2 text-muted hover:text-ink"
                >
                  <Maximize2 />
                </PlaceLink>
              </>
            ) : (
              <div className="flex items-start justify-between gap-2 py-0.5">
                <RunFacts run={run} />
                {!readOnly && run.state === 'running' && <StopButton cardId={cardId} keepOrder />}
              </div>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
