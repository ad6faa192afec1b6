import { Module } from '@nestjs/common';
import { Fleet } from './fleet.js';

@Module({ providers: [Fleet], exports: [Fleet] })
export class OperationsModule {}
