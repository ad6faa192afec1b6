import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { Previews } from './previews.js';

@Module({ imports: [BoardsModule, CardsModule], providers: [Previews], exports: [Previews] })
export class PreviewsModule {}
