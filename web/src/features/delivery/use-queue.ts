import { useEffect, useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { watch } from '../../graphql/watch';
import { usePolling } from '../../ui/reading';
import { coalesce } from '../board/coalesce';
import { FORGE_HEALTH, FORGE_HEALTH_MS } from './delivery.operations';
import { QUEUE, QUEUE_NEWS } from './queue.operations';
import { useTerms } from './terms';

const REST_MS = 250;

/** The board's deliveries and its terms, kept current. */
export function useQueue(key: string) {
  const [changes, setChanges] = useState(0);
  const [offline, setOffline] = useState(false);
  useEffect(() => {
    const readAgain = coalesce(REST_MS, () => setChanges((count) => count + 1));
    return watch(
      QUEUE_NEWS,
      { key },
      {
        onData({ cardChanged: { card, change } }) {
          setOffline(false);
          // A card that has left Done has no delivery any more.
          if (!card || card.delivery || change === 'moved') readAgain();
        },
        onLost: () => setOffline(true),
      },
    );
  }, [key]);

  const reading = useQuery(QUEUE, { key }, String(changes));
  // That a card's turn has come is no change to the card, so no event tells of it.
  const steps = reading.data?.mergeQueue.queued.cards.map(({ step }) => step) ?? [];
  usePolling(!offline && steps.includes('next') && !steps.includes('checking'), reading.reload);

  const health = useQuery(FORGE_HEALTH, { key });
  const forge = health.data?.forge;
  usePolling(forge !== null, health.reload, FORGE_HEALTH_MS);
  const forgeFailure = !forge?.issuesOnly && forge?.failure;
  return { ...reading, offline, forgeFailure, terms: useTerms(key, String(changes)) };
}
