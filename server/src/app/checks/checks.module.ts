import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { CheckRunner } from './check.runner.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [CheckRunner],
  exports: [CheckRunner],
})
export class ChecksModule {}
