import { Module } from '@nestjs/common';
import { AccountsModule } from '../../app/accounts/accounts.module.js';
import { Gatekeeper } from './gatekeeper.js';
import { HttpController } from './http.controller.js';

@Module({ imports: [AccountsModule], controllers: [HttpController], providers: [Gatekeeper], exports: [Gatekeeper] })
export class HttpModule {}
