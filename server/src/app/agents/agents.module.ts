import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { ForgeModule } from '../forge/forge.module.js';
import { Doctor } from './doctor.js';
import { ModelService } from './model.service.js';

@Module({ imports: [BoardsModule, ForgeModule], providers: [Doctor, ModelService], exports: [Doctor, ModelService] })
export class AgentsModule {}
