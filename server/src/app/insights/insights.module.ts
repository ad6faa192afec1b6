import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { Counter } from './counter.js';
import { Dashboard } from './dashboard.js';
import { HotSpots } from './hot-spots.js';

@Module({ imports: [BoardsModule], providers: [Counter, Dashboard, HotSpots], exports: [Counter, Dashboard] })
export class InsightsModule {}
