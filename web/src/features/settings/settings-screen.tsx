import { PlaceLink, usePlace } from '../../ui/place';
import { Placard } from '../../ui/states';
import { rightsOn, useViewer, type BoardSummary } from '../workspace/viewer';
import { BOARD_PAGES, SERVER_PAGES } from './pages';

/** On a phone the list is one line, far wider than the screen. */
const reveal = (link: HTMLElement | null) => link?.scrollIntoView({ block: 'nearest', inline: 'center' });

export function SettingsScreen({ board }: { board: BoardSummary | undefined }) {
  const { me } = useViewer();
  const place = usePlace();
  const ofBoard = board
    ? BOARD_PAGES.filter(({ forAdmins }) => !forAdmins || rightsOn(board).isAdmin).map(({ Page, ...page }) => ({
        ...page,
        content: <Page key={board.key} board={board} />,
      }))
    : [];
  const ofServer = SERVER_PAGES.filter(({ forAdmins }) => !forAdmins || me.isServerAdmin).map(({ Page, ...page }) => ({
    ...page,
    content: <Page />,
  }));
  const open = [...ofBoard, ...ofServer].find(({ id }) => id === (place.page ?? id));
  const groups = [
    { title: board?.key, pages: ofBoard },
    { title: 'Sluice', pages: ofServer },
  ].filter(({ pages }) => pages.length > 0);

  return (
    <div className="flex min-h-0 flex-1 max-md:flex-col">
      <nav
        aria-label="Settings"
        className="flex shrink-0 overflow-auto p-2 max-md:border-b md:w-52 md:flex-col md:gap-5 md:border-r md:p-3"
      >
        {groups.map(({ title, pages }) => (
          <div key={title} className="flex gap-px md:flex-col">
            <p className="px-2 py-1 text-xs font-medium text-muted max-md:hidden">{title}</p>
            {pages.map(({ id, name }) => (
              <PlaceLink
                key={id}
                ref={id === open?.id ? reveal : undefined}
                to={{ view: 'settings', board: board?.key, page: id }}
                aria-current={id === open?.id ? 'page' : undefined}
                className="rounded-md px-2 py-1 whitespace-nowrap hover:bg-ink/4 aria-[current]:bg-ink/6 aria-[current]:font-medium pointer-coarse:py-2"
              >
                {name}
              </PlaceLink>
            ))}
          </div>
        ))}
      </nav>
      <main key={open?.id} tabIndex={-1} className="flex min-w-0 flex-1 flex-col overflow-y-auto outline-none">
        {open?.content ?? (
          <Placard title="There is no such page for you">Choose one from the list. Some are only for admins.</Placard>
        )}
      </main>
    </div>
  );
}
