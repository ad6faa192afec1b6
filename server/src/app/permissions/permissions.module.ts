import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { AuditLog } from './audit.log.js';
import { PermissionDesk } from './permission.desk.js';
import { PermissionJudge } from './permission.judge.js';
import { SecretsService } from './secrets.service.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [PermissionDesk, PermissionJudge, AuditLog, SecretsService],
  exports: [PermissionDesk, PermissionJudge, AuditLog, SecretsService],
})
export class PermissionsModule {}
