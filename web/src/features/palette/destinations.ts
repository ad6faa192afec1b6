import type { Command } from '../../ui/commands';
import { goTo } from '../../ui/place';
import { BOARD_PAGES, SERVER_PAGES } from '../settings/pages';
import { chooseTheme, THEMES } from '../workspace/theme';
import { rightsOn, type BoardSummary, type Viewer } from '../workspace/viewer';

/** What the palette offers on every screen. */
export function destinations({ me, boards }: Viewer, board: BoardSummary | undefined): (Command & { group: string })[] {
  const others = boards.filter(({ key }) => key !== board?.key);
  const pages = [
    ...BOARD_PAGES.filter(({ forAdmins }) => board && (!forAdmins || rightsOn(board).isAdmin)).map(({ id, name }) => ({
      id,
      label: `${name}, for ${board?.key}`,
    })),
    ...SERVER_PAGES.filter(({ forAdmins }) => !forAdmins || me.isServerAdmin).map(({ id, name }) => ({
      id,
      label: name,
    })),
  ];
  return [
    ...others.map(({ key }) => ({ group: 'Boards', label: `Go to ${key}`, run: () => goTo({ board: key }) })),
    ...(me.isServerAdmin ? [{ group: 'Boards', label: 'New board', run: () => goTo({ view: 'new-board' }) }] : []),
    ...pages.map(({ id, label }) => ({
      group: 'Settings',
      label,
      run: () => goTo({ view: 'settings', board: board?.key, page: id }),
    })),
    ...THEMES.map(({ id, name }) => ({ group: 'Theme', label: name, run: () => chooseTheme(id) })),
  ];
}
