import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { BoardsModule } from '../boards/boards.module.js';
import { TerminalAccess } from './terminal.access.js';
import { TerminalGrants } from './terminal.grants.js';

@Module({
  imports: [AccountsModule, BoardsModule],
  providers: [TerminalAccess, TerminalGrants],
  exports: [TerminalAccess, TerminalGrants],
})
export class TerminalsModule {}
