import { Module } from '@nestjs/common';
import { AccountsModule } from '../../app/accounts/accounts.module.js';
import { CardsModule } from '../../app/cards/cards.module.js';
import { ChecksModule } from '../../app/checks/checks.module.js';
import { Gatekeeper } from './gatekeeper.js';
import { HttpController } from './http.controller.js';
import { RestController } from './rest.controller.js';

@Module({
  imports: [AccountsModule, CardsModule, ChecksModule],
  controllers: [HttpController, RestController],
  providers: [Gatekeeper],
  exports: [Gatekeeper],
})
export class HttpModule {}
