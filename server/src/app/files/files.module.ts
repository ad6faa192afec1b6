import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { TerminalsModule } from '../terminals/terminals.module.js';
import { WorktreeFiles } from './worktree.files.js';

@Module({ imports: [BoardsModule, CardsModule, TerminalsModule], providers: [WorktreeFiles], exports: [WorktreeFiles] })
export class FilesModule {}
