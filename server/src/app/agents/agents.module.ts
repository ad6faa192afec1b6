import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { Doctor } from './doctor.js';

@Module({ imports: [BoardsModule], providers: [Doctor], exports: [Doctor] })
export class AgentsModule {}
