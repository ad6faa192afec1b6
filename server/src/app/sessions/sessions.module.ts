import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { BoardsModule } from '../boards/boards.module.js';
import { SessionIntake } from './intake.js';
import { LocalSessions } from './local.sessions.js';
import { SessionFeed } from './session.feed.js';
import { SessionKeys } from './session.keys.js';
import { SessionSearch } from './session.search.js';
import { SessionStore } from './session.store.js';
import { SessionViews } from './session.views.js';
import { SessionsService } from './sessions.service.js';

const services = [LocalSessions, SessionFeed, SessionIntake, SessionKeys, SessionSearch, SessionsService];

@Module({
  imports: [AccountsModule, BoardsModule],
  providers: [...services, SessionStore, SessionViews],
  exports: services,
})
export class SessionsModule {}
