import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { Pruner } from './pruner.js';
import { Remover } from './remover.js';

@Module({ imports: [BoardsModule, CardsModule], providers: [Pruner, Remover], exports: [Pruner, Remover] })
export class RetentionModule {}
