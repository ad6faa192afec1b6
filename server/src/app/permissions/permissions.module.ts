import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { CardsModule } from '../cards/cards.module.js';
import { AuditLog } from './audit.log.js';
import { PermissionDesk } from './permission.desk.js';
import { PermissionJudge } from './permission.judge.js';

@Module({
  imports: [BoardsModule, CardsModule],
  providers: [PermissionDesk, PermissionJudge, AuditLog],
  exports: [PermissionDesk, PermissionJudge, AuditLog],
})
export class PermissionsModule {}
