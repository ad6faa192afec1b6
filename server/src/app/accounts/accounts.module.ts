import { Module } from '@nestjs/common';
import { IdentityProvider } from '../../infra/identity-provider.js';
import { BoardsModule } from '../boards/boards.module.js';
import { Access } from './access.js';
import { InvitationsService } from './invitations.service.js';
import { Joining } from './joining.js';
import { OwnAccount } from './own-account.js';
import { PasswordResets } from './password-resets.js';
import { Passwords } from './passwords.js';
import { People } from './people.js';
import { ProviderSignIn } from './provider-sign-in.js';
import { Roster } from './roster.js';
import { SignInService } from './sign-in.service.js';
import { TokensService } from './tokens.service.js';

const services = [
  Access,
  InvitationsService,
  Joining,
  OwnAccount,
  PasswordResets,
  People,
  ProviderSignIn,
  Roster,
  SignInService,
  TokensService,
];

@Module({ imports: [BoardsModule], providers: [...services, IdentityProvider, Passwords], exports: services })
export class AccountsModule {}
