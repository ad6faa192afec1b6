import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { SignInService } from '../../app/accounts/sign-in.service.js';
import { Visitors } from './visitors.js';

@Controller()
export class HttpController {
  constructor(
    private readonly signIn: SignInService,
    private readonly visitors: Visitors,
  ) {}

  @Get('login')
  async login(@Query() query: Record<string, unknown>, @Res() reply: FastifyReply): Promise<void> {
    const visitor = await this.visitors.of(reply.request);
    const admission = typeof query.code === 'string' ? await this.signIn.redeem(query.code, visitor) : undefined;
    if (!admission) {
      void reply.code(401).send('This sign-in link has been used, or has expired. Get another with: sluice login\n');
      return;
    }
    const board = typeof query.board === 'string' ? `?board=${encodeURIComponent(query.board)}` : '';
    void reply.redirect(`/${board}${this.visitors.admit(reply, admission)}`, 303);
  }
}
