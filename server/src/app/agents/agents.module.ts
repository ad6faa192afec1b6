import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { ForgeModule } from '../forge/forge.module.js';
import { Doctor } from './doctor.js';

@Module({ imports: [BoardsModule, ForgeModule], providers: [Doctor], exports: [Doctor] })
export class AgentsModule {}
