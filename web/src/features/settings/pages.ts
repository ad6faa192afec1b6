import type { ComponentType } from 'react';
import { onDemand } from '../../ui/on-demand';
import { DeliveryPage } from '../delivery/delivery-page';
import { ForgePage } from '../forge/forge-page';
import { perRepository } from '../repositories/per-repository';
import { RepositoriesPage } from '../repositories/repositories-page';
import { RetentionPage } from '../retention/retention-page';
import { AccountPage } from '../team/account-page';
import { MembersPage } from '../team/members-page';
import { PeoplePage } from '../team/people-page';
import { TerminalsPage } from '../team/terminals-page';
import { TokensPage } from '../team/tokens-page';
import { WebhooksPage } from '../webhooks/webhooks-page';
import { WorkersPage } from '../workers/workers-page';
import type { BoardSummary } from '../workspace/viewer';
import { AgentsPage } from './agents-page';
import { AuditPage } from './audit-page';
import { BudgetsPage } from './budgets-page';
import { ChecksPage } from './checks-page';
import { GeneralPage } from './general-page';
import { PermissionsPage } from './permissions-page';
import { SecretsPage } from './secrets-page';

const WorkflowPage = onDemand(async () => (await import('../workflow/workflow-page')).WorkflowPage);

interface SettingsPage<Props> {
  /** Its `page` in the address. */
  id: string;
  name: string;
  /** Whether only an admin, of the board or of the server, has a use for it. */
  forAdmins?: boolean;
  Page: ComponentType<Props>;
}

export const BOARD_PAGES: SettingsPage<{ board: BoardSummary }>[] = [
  { id: 'general', name: 'General', Page: GeneralPage },
  { id: 'repositories', name: 'Repositories', Page: RepositoriesPage },
  { id: 'workflow', name: 'Workflow', Page: WorkflowPage },
  { id: 'checks', name: 'Checks', Page: perRepository(ChecksPage) },
  { id: 'delivery', name: 'Delivery', Page: DeliveryPage },
  { id: 'forge', name: 'Forge', Page: perRepository(ForgePage) },
  { id: 'budgets', name: 'Budgets', Page: BudgetsPage },
  { id: 'retention', name: 'Retention', Page: RetentionPage },
  { id: 'permissions', name: 'Permissions', Page: PermissionsPage },
  { id: 'audit', name: 'Audit log', Page: AuditPage },
  { id: 'secrets', name: 'Secrets', forAdmins: true, Page: SecretsPage },
  { id: 'webhooks', name: 'Webhooks', forAdmins: true, Page: WebhooksPage },
  { id: 'members', name: 'Members', forAdmins: true, Page: MembersPage },
  { id: 'terminals', name: 'Terminals', forAdmins: true, Page: TerminalsPage },
  { id: 'tokens', name: 'Tokens', forAdmins: true, Page: TokensPage },
];

export const SERVER_PAGES: SettingsPage<object>[] = [
  { id: 'agents', name: 'Agents', forAdmins: true, Page: AgentsPage },
  { id: 'workers', name: 'Workers', forAdmins: true, Page: WorkersPage },
  { id: 'people', name: 'People', forAdmins: true, Page: PeoplePage },
  { id: 'all-tokens', name: 'All tokens', forAdmins: true, Page: TokensPage },
  { id: 'account', name: 'Account', Page: AccountPage },
];
