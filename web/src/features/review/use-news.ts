import { useEffect, useState } from 'react';
import { watch } from '../../graphql/watch';
import { CARD_NEWS } from './review.operations';

/** A commit in a worktree is no event of the card, so the branch is also looked at this often. */
const LOOK_EVERY_MS = 10_000;

/** `card` changes whenever the card may have, and `branch` whenever its branch may have. */
export function useNews(boardKey: string, cardId: string) {
  const [events, setEvents] = useState(0);
  const [looks, setLooks] = useState(0);

  useEffect(() => {
    const hear = () => setEvents((count) => count + 1);
    return watch(
      CARD_NEWS,
      { key: boardKey },
      {
        onData({ cardChanged: { card } }) {
          if (!card || card.id === cardId) hear();
        },
        onLost: hear,
      },
    );
  }, [boardKey, cardId]);

  useEffect(() => {
    const timer = setInterval(() => {
      if (!document.hidden) setLooks((count) => count + 1);
    }, LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, []);

  return { card: String(events), branch: `${events}/${looks}` };
}
