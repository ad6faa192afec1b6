import { Module } from '@nestjs/common';
import { AgentsService } from './agents.service.js';
import { BoardsService } from './boards.service.js';
import { Policies } from './policies.js';
import { SettingsEditor } from './settings.editor.js';

@Module({
  providers: [SettingsEditor, BoardsService, AgentsService, Policies],
  exports: [BoardsService, AgentsService, Policies],
})
export class BoardsModule {}
