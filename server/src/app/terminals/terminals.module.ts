import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { AgentKind } from './agent.kind.js';
import { PreviewKind } from './preview.kind.js';
import { ResumeKind } from './resume.kind.js';
import { ShellKind } from './shell.kind.js';
import { TerminalAccess } from './terminal.access.js';
import { TerminalGrants } from './terminal.grants.js';
import { TerminalHost } from './terminal.host.js';
import { TerminalKinds } from './terminal.kinds.js';
import { Terminals } from './terminals.js';

const KINDS = [ShellKind, ResumeKind, AgentKind, PreviewKind];

@Module({
  imports: [AccountsModule, BoardsModule, CardsModule, SessionsModule],
  providers: [TerminalAccess, TerminalGrants, TerminalKinds, TerminalHost, Terminals, ...KINDS],
  exports: [AgentKind, PreviewKind, TerminalAccess, TerminalGrants, TerminalKinds, Terminals],
})
export class TerminalsModule {}
