import type { ComponentType } from 'react';
import type { BoardSummary } from '../workspace/viewer';

interface SettingsPage<Props> {
  /** Its `page` in the address. */
  id: string;
  name: string;
  /** Whether only an admin, of the board or of the server, has a use for it. */
  forAdmins?: boolean;
  Page: ComponentType<Props>;
}

export const BOARD_PAGES: SettingsPage<{ board: BoardSummary }>[] = [];

export const SERVER_PAGES: SettingsPage<object>[] = [];
