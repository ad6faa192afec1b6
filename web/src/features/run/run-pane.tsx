import { refusalIn, request } from '../../graphql/request';
import { Attention } from '../card/attention';
import type { Card, Run } from '../card/card.operations';
import { Composer } from '../card/composer';
import { MESSAGE_CARD } from '../card/steer.operations';
import { StopButton } from '../card/stop-button';
import { Transcript } from './transcript';

/** The waits that a run's end leaves. The others are about gates, which the card shows. */
const OF_A_RUN = ['stopped', 'run_failed', 'cap', 'budget', 'day_budget', 'usage_limit'];

/** A run's transcript, with all that a person can do about the run at its end. It fills a flex column. */
export function RunPane({ card, run, readOnly }: { card: Card; run: Run; readOnly: boolean }) {
  const { id: cardId, question, attention } = card;
  const isLive = run.state === 'running';
  const asks = run.id === card.runs.at(-1)?.id && (question !== null || OF_A_RUN.includes(attention?.reason ?? ''));
  const canSteer = !readOnly && (isLive || run.state === 'queued');
  const ending = !asks && run.message;
  const stop = <StopButton cardId={cardId} keepOrder />;
  return (
    <>
      <Transcript key={run.id} runId={run.id} isLive={isLive} />
      {(asks || canSteer || ending) && (
        <div tabIndex={-1} className="max-h-[70%] shrink-0 overflow-y-auto border-t px-5 py-3 outline-none">
          <div className="mx-auto max-w-3xl space-y-2">
            {ending && <p className="whitespace-pre-wrap text-muted">{ending}</p>}
            {asks && <Attention card={card} readOnly={readOnly} />}
            {canSteer &&
              (question?.kind === 'question' ? (
                stop
              ) : (
                <Composer
                  draft={`message:${cardId}`}
                  label="Message"
                  placeholder="Tell the agent something"
                  action={isLive ? 'Interrupt and send' : 'Send'}
                  send={(text) => request(MESSAGE_CARD, { cardId, text }).then(refusalIn)}
                  beside={stop}
                />
              ))}
          </div>
        </div>
      )}
    </>
  );
}
