import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { Dossiers } from './dossiers.js';
import { Receipts } from './receipts.js';
import { SigningKeys } from './signing-keys.js';

@Module({ imports: [BoardsModule, CardsModule], providers: [Dossiers, Receipts, SigningKeys], exports: [Receipts] })
export class ReceiptsModule {}
