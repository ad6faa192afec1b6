import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { Inbox } from './inbox.js';

@Module({ imports: [BoardsModule, CardsModule], providers: [Inbox], exports: [Inbox] })
export class InboxModule {}
