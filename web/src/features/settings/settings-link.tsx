import { buttonClass } from '../../ui/button';
import { PlaceLink } from '../../ui/place';
import { rightsOn, useViewer } from '../workspace/viewer';

interface Props {
  boardKey: string;
  page: string;
  /** The name of a repository, for a page that is about one. */
  repo?: string;
  asButton?: boolean;
  children: string;
}

/** Leads an admin from a problem to the page that mends it. Nobody else could use that page. */
export function SettingsLink({ boardKey, page, repo, asButton = false, children }: Props) {
  if (!useViewer().boards.some((board) => board.key === boardKey && rightsOn(board).isAdmin)) return null;
  return (
    <PlaceLink
      to={{ view: 'settings', board: boardKey, page, repo }}
      className={asButton ? `${buttonClass('plain')} mr-2` : 'text-ink link'}
    >
      {children}
    </PlaceLink>
  );
}
