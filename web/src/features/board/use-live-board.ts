import { useEffect, useEffectEvent, useState, useSyncExternalStore } from 'react';
import { useViewer } from '../workspace/viewer';
import type { Filter } from './filters';
import { LiveBoard } from './live-board';

const STRIPS_EVERY_MS = 30_000;

/** The board under a filter. The component renders again whenever anything about it changes. */
export function useLiveBoard(key: string, filter: Filter, openId: string | undefined): LiveBoard {
  const [live] = useState(() => new LiveBoard(key));
  useSyncExternalStore(live.listen, live.snapshot);
  const { cards, settingsChanges } = live;

  const wanted = JSON.stringify(filter);
  useEffect(() => void live.load(JSON.parse(wanted) as Filter), [live, wanted]);

  // A link can open a card that lies beyond the loaded pages.
  useEffect(() => {
    if (openId && cards && !cards.get(openId)) live.doubt(openId);
  }, [live, cards, openId]);

  const reloadViewer = useEffectEvent(useViewer().reload);
  useEffect(() => {
    if (settingsChanges > 0) reloadViewer();
  }, [settingsChanges]);

  // A new commit, on a card or on the base, changes gates and makes no event.
  useEffect(() => {
    function outdate() {
      if (!document.hidden) live.strips.outdateAll();
    }
    const timer = setInterval(outdate, STRIPS_EVERY_MS);
    addEventListener('focus', outdate);
    return () => {
      clearInterval(timer);
      removeEventListener('focus', outdate);
    };
  }, [live]);

  return live;
}
