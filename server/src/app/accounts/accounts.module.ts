import { Module } from '@nestjs/common';
import { BoardsModule } from '../boards/boards.module.js';
import { People } from './people.js';
import { SignInService } from './sign-in.service.js';
import { TokensService } from './tokens.service.js';

@Module({
  imports: [BoardsModule],
  providers: [TokensService, SignInService, People],
  exports: [TokensService, SignInService, People],
})
export class AccountsModule {}
