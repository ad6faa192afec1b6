import { Module } from '@nestjs/common';
import { CardsModule } from '../cards/cards.module.js';
import { PermissionDesk } from './permission.desk.js';

@Module({ imports: [CardsModule], providers: [PermissionDesk], exports: [PermissionDesk] })
export class PermissionsModule {}
