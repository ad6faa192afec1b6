import type { ComponentType } from 'react';
import { AccountPage } from '../team/account-page';
import { MembersPage } from '../team/members-page';
import { PeoplePage } from '../team/people-page';
import { TokensPage } from '../team/tokens-page';
import type { BoardSummary } from '../workspace/viewer';

interface SettingsPage<Props> {
  /** Its `page` in the address. */
  id: string;
  name: string;
  /** Whether only an admin, of the board or of the server, has a use for it. */
  forAdmins?: boolean;
  Page: ComponentType<Props>;
}

export const BOARD_PAGES: SettingsPage<{ board: BoardSummary }>[] = [
  { id: 'members', name: 'Members', forAdmins: true, Page: MembersPage },
  { id: 'tokens', name: 'Tokens', forAdmins: true, Page: TokensPage },
];

export const SERVER_PAGES: SettingsPage<object>[] = [
  { id: 'people', name: 'People', forAdmins: true, Page: PeoplePage },
  { id: 'all-tokens', name: 'All tokens', forAdmins: true, Page: TokensPage },
  { id: 'account', name: 'Account', Page: AccountPage },
];
