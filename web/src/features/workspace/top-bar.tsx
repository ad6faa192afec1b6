import type { ReactNode } from 'react';
import { Logo } from '../../ui/logo';
import { Menu } from '../../ui/menu';
import { goTo, PlaceLink, usePlace, type Place } from '../../ui/place';
import { useViewer, type BoardSummary } from './viewer';

export function TopBar({ board }: { board: BoardSummary | undefined }) {
  const { boards } = useViewer();
  const items = boards.map(({ key }) => ({ label: key, onSelect: () => goTo({ board: key }) }));
  return (
    <header className="flex h-11 shrink-0 items-center gap-1 border-b px-4">
      <Logo />
      <Menu items={items} look="quiet" title="Switch board">
        <span className="text-sm font-semibold text-ink">{board?.key ?? 'Sluice'}</span>
      </Menu>
      <nav aria-label="Screens" className="flex gap-0.5">
        <Tab to={{ board: board?.key }}>Board</Tab>
        <Tab to={{ view: 'settings', board: board?.key }}>Settings</Tab>
      </nav>
    </header>
  );
}

function Tab({ to, children }: { to: Place; children: ReactNode }) {
  return (
    <PlaceLink
      to={to}
      aria-current={usePlace().view === to.view ? 'page' : undefined}
      className="flex h-7 items-center gap-1.5 rounded-md px-2.5 text-xs font-medium text-muted hover:text-ink aria-[current]:bg-ink/6 aria-[current]:text-ink"
    >
      {children}
    </PlaceLink>
  );
}
