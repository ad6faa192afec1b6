import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { LessonProposer } from './lesson.proposer.js';
import { LessonStore } from './lesson.store.js';
import { LessonsService } from './lessons.service.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [LessonStore, LessonProposer, LessonsService],
  exports: [LessonProposer, LessonsService],
})
export class LessonsModule {}
