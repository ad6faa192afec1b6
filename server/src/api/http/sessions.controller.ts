import { Body, Controller, Get, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { SessionIntake } from '../../app/sessions/intake.js';
import { SessionKeys } from '../../app/sessions/session.keys.js';
import { forbidden, Refusal } from '../../protocol/refusal.js';
import { denySessions } from '../../protocol/sessions/session.js';
import { refuse } from './errors.js';
import { NO_TOKEN, secretIn } from './gatekeeper.js';

/** What hooks call, in AgentBoard's format, and `sluice sessions sync`. */
@Controller('api')
export class SessionsController {
  constructor(
    private readonly intake: SessionIntake,
    private readonly keys: SessionKeys,
  ) {}

  @Get('health')
  health(): { status: string } {
    return { status: 'ok' };
  }

  @Post('event')
  event(@Req() request: FastifyRequest, @Body() body: unknown, @Res() reply: FastifyReply): Promise<void> {
    return this.take(request, reply, (ownerId) => this.intake.report(ownerId, body));
  }

  @Post('sessions')
  upload(@Req() request: FastifyRequest, @Body() body: unknown, @Res() reply: FastifyReply): Promise<void> {
    return this.take(request, reply, (ownerId) => this.intake.upload(ownerId, body));
  }

  /** A machine that leaves may have nothing but its key. */
  @Post('sessions/revoke-key')
  revokeKey(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.take(request, reply, () => this.keys.surrender(secretIn(request.headers.authorization)));
  }

  private async take(
    { actor, keyOwnerId }: FastifyRequest,
    reply: FastifyReply,
    work: (ownerId: string) => Promise<Refusal | undefined>,
  ): Promise<void> {
    const ownerId = keyOwnerId ?? (actor ? (denySessions(actor) ?? actor.id) : forbidden(NO_TOKEN));
    const refusal = ownerId instanceof Refusal ? ownerId : await work(ownerId);
    await (refusal ? refuse(reply, refusal) : reply.code(200).send({ ok: true }));
  }
}
