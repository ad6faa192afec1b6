import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { Monitor } from './monitor.js';
import { Surveyor } from './surveyor.js';

@Module({ imports: [BoardsModule, CardsModule], providers: [Monitor, Surveyor], exports: [Monitor] })
export class MonitorModule {}
