import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { SessionsModule } from '../sessions/sessions.module.js';
import { Adopter } from './adopter.js';

@Module({ imports: [BoardsModule, CardsModule, SessionsModule], providers: [Adopter], exports: [Adopter] })
export class AdoptionModule {}
