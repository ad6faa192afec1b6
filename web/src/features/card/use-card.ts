import { useEffect, useEffectEvent } from 'react';
import { useQuery } from '../../graphql/use-query';
import { CARD } from './card.operations';

const USAGE_EVERY_MS = 10_000;

/** The card and its evidence, read again whenever `revision` changes. */
export function useCard(cardId: string, revision: string) {
  const reading = useQuery(CARD, { cardId }, revision);

  // What a run has used is no change to its card, so no event tells of it.
  const isSpending = reading.data?.card.question === null && reading.data.card.runs.some(isAtWork);
  const readAgain = useEffectEvent(() => {
    if (!document.hidden) reading.reload();
  });
  useEffect(() => {
    const timer = isSpending ? setInterval(() => readAgain(), USAGE_EVERY_MS) : undefined;
    return () => clearInterval(timer);
  }, [isSpending]);
  return reading;
}

export const isAtWork = ({ state, agent }: { state: string; agent: string | null }) =>
  state === 'running' && agent !== null;
