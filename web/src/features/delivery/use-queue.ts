import { useEffect, useState } from 'react';
import { useQuery } from '../../graphql/use-query';
import { watch } from '../../graphql/watch';
import { usePolling } from '../../ui/reading';
import { coalesce } from '../board/coalesce';
import { REPOSITORIES } from '../repositories/repositories.operations';
import { FORGE_HEALTH_MS, TERMS } from './delivery.operations';
import { QUEUE, QUEUE_NEWS } from './queue.operations';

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

  const health = useQuery(REPOSITORIES, { key });
  const repositories = health.data?.board.repositories;
  usePolling(repositories?.some(({ isConnected }) => isConnected) ?? true, health.reload, FORGE_HEALTH_MS);
  const forgeFailure = repositories?.find((one) => one.deliversBy !== 'push' && one.forgeFailure)?.forgeFailure;
  return { ...reading, offline, forgeFailure, terms: useQuery(TERMS, { key }, String(changes)).data?.board };
}
