import type { ReactNode } from 'react';
import { signOut } from '../../graphql/session';
import { useCommands } from '../../ui/commands';
import { useAction } from '../../ui/form';
import { Logo } from '../../ui/logo';
import { Menu } from '../../ui/menu';
import { goTo, PlaceLink, usePlace, type Place } from '../../ui/place';
import { Avatar } from '../../ui/stamps';
import { Banner } from '../../ui/states';
import { PaletteButton } from '../palette/palette-button';
import { chooseTheme, THEMES, useTheme } from './theme';
import { useViewer, type BoardSummary } from './viewer';
import { VIEWS } from './views';

export function TopBar({ board, waiting }: { board: BoardSummary | undefined; waiting: number }) {
  const { me, boards } = useViewer();
  const theme = useTheme();
  const leaving = useAction();
  const place = (view?: string, page?: string): Place => ({ view, board: board?.key, page });
  useCommands('Anywhere', [
    { label: 'Go to the board', key: 'b', run: () => goTo(place()) },
    board && { label: 'Go to the merge queue', key: 'q', run: () => goTo(place('queue')) },
    { label: 'Go to the inbox', key: 'i', run: () => goTo(place('inbox')) },
    { label: 'Go to the sessions', key: 'S', run: () => goTo(place('sessions')) },
    ...VIEWS.map(
      ({ view, name }) => board && { label: `Go to the ${name.toLowerCase()}`, run: () => goTo(place(view)) },
    ),
  ]);

  const boardItems = [
    ...boards.map(({ key }) => ({ label: key, checked: key === board?.key, onSelect: () => goTo({ board: key }) })),
    ...(me.isServerAdmin ? [{ label: 'New board…', apart: true, onSelect: () => goTo({ view: 'new-board' }) }] : []),
  ];
  const ownItems = [
    { label: `Signed in as ${me.name}`, onSelect: () => goTo(place('settings', 'account')) },
    ...THEMES.map(({ id, name }, index) => ({
      label: name,
      checked: id === theme,
      apart: index === 0,
      onSelect: () => chooseTheme(id),
    })),
    { label: 'Sign out', apart: true, onSelect: () => leaving.run(signOut) },
  ];

  return (
    <>
      <header className="flex h-11 shrink-0 items-center border-b px-1.5 sm:gap-1 sm:pr-2.5 sm:pl-4">
        <Logo className="size-4 max-sm:hidden" />
        {board ? (
          <Menu items={boardItems} look="quiet" title="Switch board" className="min-w-0 shrink! px-2!">
            <span className="truncate text-sm font-semibold text-ink">{board.key}</span>
          </Menu>
        ) : (
          <span className="px-2 font-semibold">Sluice</span>
        )}
        <nav aria-label="Screens" className="mr-auto flex shrink-0 sm:gap-0.5">
          <Tab to={place()}>Board</Tab>
          {board && <Tab to={place('queue')}>Queue</Tab>}
          <Tab to={place('inbox')}>
            Inbox{' '}
            {waiting > 0 && (
              <span className="min-w-4 rounded-full bg-accent px-1 text-center text-[11px]/4 text-page tabular-nums">
                {waiting}
              </span>
            )}
          </Tab>
          <Tab to={place('sessions')} className={board && 'max-sm:hidden'}>
            Sessions
          </Tab>
          <Tab to={place('settings')}>Settings</Tab>
          {board && VIEWS.length > 0 && <MoreViews board={board.key} />}
        </nav>
        <PaletteButton board={board} />
        <Menu items={ownItems} look="quiet" chevron={false} aria-label="Your account" className="px-1.5!">
          <Avatar name={me.name} />
        </Menu>
      </header>
      {leaving.refusal && <Banner>{leaving.refusal}</Banner>}
    </>
  );
}

function MoreViews({ board }: { board: string }) {
  const place = usePlace();
  const open = VIEWS.find(({ view }) => view === place.view);
  const items = [
    { label: 'Sessions', phoneOnly: true, onSelect: () => goTo({ view: 'sessions', board }) },
    ...VIEWS.map(({ view, name }) => ({ label: name, onSelect: () => goTo({ view, board }) })),
  ];
  return (
    <Menu items={items} look="quiet" className={`max-sm:pr-2.5! max-sm:pl-1.5! ${open ? 'bg-ink/6 text-ink!' : ''}`}>
      <span className="max-sm:sr-only">{open?.name ?? 'More'}</span>
    </Menu>
  );
}

/** Screens that are reached from a card, and so belong to the board's tab. */
const OF_A_CARD = new Set<string | undefined>(['review', 'run', 'workbench']);

function Tab({ to, className = '', children }: { to: Place; className?: string; children: ReactNode }) {
  const { view } = usePlace();
  return (
    <PlaceLink
      to={to}
      aria-current={to.view === (OF_A_CARD.has(view) ? undefined : view) ? 'page' : undefined}
      className={`flex h-7 items-center gap-1.5 rounded-md px-1.5 text-xs font-medium text-muted hover:text-ink aria-[current]:bg-ink/6 aria-[current]:text-ink sm:px-2.5 pointer-coarse:h-9 ${className}`}
    >
      {children}
    </PlaceLink>
  );
}
