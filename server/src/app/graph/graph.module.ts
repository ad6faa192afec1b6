import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { GraphReader } from './graph.reader.js';
import { LinkFollower } from './link.follower.js';
import { Splits } from './splits.js';

const services = [GraphReader, LinkFollower, Splits];

@Module({ imports: [BoardsModule, CardsModule], providers: services, exports: services })
export class GraphModule {}
