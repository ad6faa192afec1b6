import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { ForgeModule } from '../forge/forge.module.js';
import { RepositoryService } from './repository.service.js';

@Module({
  imports: [BoardsModule, CardsModule, ForgeModule],
  providers: [RepositoryService],
  exports: [RepositoryService],
})
export class RepositoriesModule {}
