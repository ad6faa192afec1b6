import { Controller, Get, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { TooManyAttempts } from '../../app/accounts/attempts.js';
import { Joining } from '../../app/accounts/joining.js';
import { OwnAccount } from '../../app/accounts/own-account.js';
import { PasswordResets } from '../../app/accounts/password-resets.js';
import { SignInService } from '../../app/accounts/sign-in.service.js';
import type { Admission } from '../../app/accounts/visitor.js';
import { Refusal } from '../../protocol/refusal.js';
import { refuse, turnAway } from './errors.js';
import { PROVIDER_REFUSAL } from './oidc.controller.js';
import { Site } from './site.js';
import { textsIn, Visitors } from './visitors.js';

/** What a browser may ask before it is signed in. A link's code travels in a body, which nothing logs. */
@Controller('auth')
export class SignInController {
  constructor(
    private readonly signIn: SignInService,
    private readonly joining: Joining,
    private readonly resets: PasswordResets,
    private readonly own: OwnAccount,
    private readonly visitors: Visitors,
    private readonly site: Site,
  ) {}

  @Get('ways')
  async ways(@Res() reply: FastifyReply): Promise<void> {
    const refusal = this.site.cookie(reply.request, PROVIDER_REFUSAL) ?? null;
    if (refusal) void this.site.clearCookie(reply, PROVIDER_REFUSAL);
    await reply.send({ ...(await this.signIn.ways()), refusal });
  }

  @Post('sign-in')
  async withPassword(@Res() reply: FastifyReply): Promise<void> {
    const { email, password } = textsIn(reply.request.body, 'email', 'password');
    await this.admit(reply, await this.signIn.withPassword(email, password, await this.visitors.of(reply.request)));
  }

  @Post('sign-out')
  async signOut(@Res() reply: FastifyReply): Promise<void> {
    const { actor } = await this.visitors.of(reply.request);
    if (actor?.session) await this.own.revokeSession(actor, actor.session.id);
    await answer(this.site.clearSession(reply), {});
  }

  @Post('invitation')
  async describeInvitation(@Res() reply: FastifyReply): Promise<void> {
    const { code } = textsIn(reply.request.body, 'code');
    await answer(reply, await this.joining.describe(code, await this.visitors.of(reply.request)));
  }

  @Post('invitation/accept')
  async join(@Res() reply: FastifyReply): Promise<void> {
    const given = textsIn(reply.request.body, 'code', 'name', 'password');
    await this.admit(reply, await this.joining.withPassword(given, await this.visitors.of(reply.request)));
  }

  @Post('reset')
  async describeReset(@Res() reply: FastifyReply): Promise<void> {
    await answer(reply, await this.resets.find(textsIn(reply.request.body, 'code').code));
  }

  @Post('reset/accept')
  async reset(@Res() reply: FastifyReply): Promise<void> {
    const { code, password } = textsIn(reply.request.body, 'code', 'password');
    await this.admit(reply, await this.resets.use(code, password, await this.visitors.of(reply.request)));
  }

  private admit(reply: FastifyReply, outcome: Admission | undefined | Refusal): FastifyReply {
    if (outcome instanceof Refusal) return answer(reply, outcome);
    return answer(reply, { fragment: outcome ? this.visitors.admit(reply, outcome) : '' });
  }
}

function answer(reply: FastifyReply, value: object): FastifyReply {
  if (value instanceof TooManyAttempts) return turnAway(reply.header('retry-after', value.seconds), 429, value.message);
  return value instanceof Refusal ? refuse(reply, value) : reply.code(200).send(value);
}
