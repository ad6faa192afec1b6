import { Controller, Get, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { prometheusContentType } from 'prom-client';
import { Metrics } from '../../app/operations/metrics.js';
import { Readiness } from '../../app/operations/readiness.js';
import { forbidden, Refusal } from '../../protocol/refusal.js';
import { refuse } from './errors.js';
import { NO_TOKEN } from './gatekeeper.js';

/** For balancers, orchestrators and Prometheus. */
@Controller()
export class ProbesController {
  constructor(
    private readonly readiness: Readiness,
    private readonly metrics: Metrics,
  ) {}

  @Get('healthz')
  health(@Res() reply: FastifyReply): void {
    const { state: status, redis } = this.readiness;
    void reply.code(status === 'ok' ? 200 : 503).send({ status, redis });
  }

  /** A restart mends only a process that has stopped answering, so to answer is enough. */
  @Get('livez')
  live(): { status: string } {
    return { status: 'alive' };
  }

  @Get('metrics')
  async scrape(@Req() { actor }: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const text = actor ? await this.metrics.scrape(actor) : forbidden(NO_TOKEN);
    await (text instanceof Refusal ? refuse(reply, text) : reply.type(prometheusContentType).send(text));
  }
}
