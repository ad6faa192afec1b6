import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { Inbox } from './inbox.js';

@Module({ imports: [BoardsModule, CardsModule, SessionsModule], providers: [Inbox], exports: [Inbox] })
export class InboxModule {}
