import { Module } from '@nestjs/common';
import { AccountsModule } from '../../app/accounts/accounts.module.js';
import { CardsModule } from '../../app/cards/cards.module.js';
import { ChecksModule } from '../../app/checks/checks.module.js';
import { OperationsModule } from '../../app/operations/operations.module.js';
import { PermissionsModule } from '../../app/permissions/permissions.module.js';
import { SessionsModule } from '../../app/sessions/sessions.module.js';
import { Gatekeeper } from './gatekeeper.js';
import { HttpController } from './http.controller.js';
import { OidcController } from './oidc.controller.js';
import { ProbesController } from './probes.controller.js';
import { RestController } from './rest.controller.js';
import { SessionsController } from './sessions.controller.js';
import { SignInController } from './sign-in.controller.js';
import { Site } from './site.js';
import { Visitors } from './visitors.js';

@Module({
  imports: [AccountsModule, CardsModule, ChecksModule, OperationsModule, PermissionsModule, SessionsModule],
  controllers: [HttpController, OidcController, ProbesController, RestController, SessionsController, SignInController],
  providers: [Gatekeeper, Site, Visitors],
  exports: [Gatekeeper],
})
export class HttpModule {}
