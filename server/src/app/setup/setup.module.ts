import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { AgentInstaller } from './agent.installer.js';
import { BoardFacts } from './board.facts.js';
import { RepositoryFinder } from './repository.finder.js';
import { Sample } from './sample.js';

const services = [AgentInstaller, BoardFacts, RepositoryFinder, Sample];

@Module({ imports: [BoardsModule, CardsModule], providers: services, exports: services })
export class SetupModule {}
