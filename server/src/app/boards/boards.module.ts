import { Module } from '@nestjs/common';
import { AgentsService } from './agents.service.js';
import { BoardsService } from './boards.service.js';
import { Censor } from './censor.js';
import { Policies } from './policies.js';
import { SecretStore } from './secret.store.js';
import { SettingsEditor } from './settings.editor.js';

@Module({
  providers: [SettingsEditor, BoardsService, AgentsService, Policies, SecretStore, Censor],
  exports: [BoardsService, AgentsService, Policies, SecretStore, Censor],
})
export class BoardsModule {}
