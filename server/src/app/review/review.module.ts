import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { Bookmarks } from './bookmarks.js';
import { Comparisons } from './comparisons.js';
import { DiffReader } from './diff.reader.js';
import { Drafts } from './drafts.js';
import { ReviewReader } from './review.reader.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [Bookmarks, Comparisons, DiffReader, Drafts, ReviewReader],
  exports: [Bookmarks, DiffReader, Drafts, ReviewReader],
})
export class ReviewModule {}
