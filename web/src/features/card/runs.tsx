import { Fold } from '../../ui/fold';
import { Section } from '../../ui/section';
import { StateIcon } from '../../ui/state-icon';
import { Transcript } from '../run/transcript';
import type { Card } from './card.operations';
import { MessageBox } from './message-box';
import { StopButton } from './stop-button';
import { usageInWords } from './usage';

interface Props {
  card: Card;
  readOnly: boolean;
  nameOf: (lane: string) => string;
}

export function Runs({ card, readOnly, nameOf }: Props) {
  return (
    <Section title="Runs" note={card.runs.some(({ agent }) => agent) && usageInWords(card.usage)}>
      {card.runs.length === 0 && <p className="text-muted">No agent has worked on this card yet.</p>}
      <ul className="empty:hidden">
        {card.runs.toReversed().map(({ id, holder, agent, lane, state, message, model, usage }) => {
          const isRunning = state === 'running';
          const summary = (
            <>
              <StateIcon state={state} /> <span className="font-medium">{holder}</span>{' '}
              <span className="text-xs/5 text-muted">
                {nameOf(lane)} · {state.replaceAll('_', ' ')}
              </span>
            </>
          );
          return (
            <li key={id} id={id} className="relative scroll-mt-12 py-0.5">
              <Fold summary={summary} open={isRunning && agent !== null}>
                <div className="mt-2 ml-1.5 space-y-2 border-l pl-4">
                  {agent && usage && state !== 'queued' && (
                    <p className="text-xs text-muted">
                      {[agent, model, !isRunning && usageInWords(usage)].filter(Boolean).join(' · ')}
                    </p>
                  )}
                  {agent ? (
                    <Transcript runId={id} isLive={isRunning} />
                  ) : (
                    <p className="text-muted">An outside agent claimed the card, so Sluice has no transcript.</p>
                  )}
                  {message && <p className="whitespace-pre-wrap text-muted">{message}</p>}
                  {!readOnly && isRunning && agent && <MessageBox cardId={card.id} />}
                </div>
              </Fold>
              {!readOnly && (isRunning || state === 'queued') && (
                <div className="absolute top-0 right-0">
                  <StopButton cardId={card.id} />
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
