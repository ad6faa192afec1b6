import { Module } from '@nestjs/common';
import { AgentsService } from './agents.service.js';
import { BoardsService } from './boards.service.js';
import { Censor } from './censor.js';
import { ModelStore } from './model.store.js';
import { Placement } from './placement.js';
import { Policies } from './policies.js';
import { RepositoryStore } from './repository.store.js';
import { RepositoryViews } from './repository.views.js';
import { Scout } from './scout.js';
import { SecretStore } from './secret.store.js';
import { SettingsEditor } from './settings.editor.js';
import { WorkflowLoader } from './workflow.loader.js';

const services = [
  WorkflowLoader,
  RepositoryStore,
  BoardsService,
  AgentsService,
  ModelStore,
  Policies,
  SecretStore,
  Censor,
  Placement,
  Scout,
];

@Module({ providers: [SettingsEditor, RepositoryViews, ...services], exports: services })
export class BoardsModule {}
