import { useEffect } from 'react';
import { onDemand } from '../../ui/on-demand';
import { boardOf, usePlace } from '../../ui/place';
import { OfflineBanner } from '../../ui/states';
import { readStored, store } from '../../ui/stored';
import { useInboxWatch } from '../inbox/use-inbox-watch';
import { Screen } from './screen';
import { TopBar } from './top-bar';
import { useViewer } from './viewer';

const InboxScreen = onDemand(async () => (await import('../inbox/inbox-screen')).InboxScreen);

const LAST_BOARD = 'last-board';

/** Of the screens that belong to no one board. */
const TITLES = new Map([
  ['inbox', 'Inbox'],
  ['sessions', 'Sessions'],
]);

/** What stands around every screen: the top bar, the tab's title, and word of a lost connection. */
export function Frame() {
  const { boards } = useViewer();
  const { view, board: named, card } = usePlace();
  const inbox = useInboxWatch();
  const isInbox = view === 'inbox';

  // Only the feed of a card's own board tells of its changes.
  const wanted = (!isInbox && card && boardOf(card)) || named;
  const find = (key?: string | null) => boards.find((one) => one.key === key);
  const board = wanted ? (find(wanted) ?? find(named)) : (find(readStored('localStorage', LAST_BOARD)) ?? boards[0]);
  useEffect(() => {
    if (board) store('localStorage', LAST_BOARD, board.key);
  }, [board]);

  const title = [TITLES.get(view ?? '') ?? card ?? board?.key, 'Sluice'].filter(Boolean).join(' · ');
  return (
    <>
      <title>{inbox.count > 0 ? `(${inbox.count}) ${title}` : title}</title>
      <TopBar board={board} waiting={inbox.count} />
      {inbox.offline && (
        // On a phone, a card's panel covers the top of the screen.
        <div className="pointer-events-none inset-x-0 bottom-0 max-md:fixed max-md:z-20 max-md:border-t">
          <OfflineBanner />
        </div>
      )}
      {isInbox ? <InboxScreen watch={inbox} /> : <Screen board={board} />}
    </>
  );
}
