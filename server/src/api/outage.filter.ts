import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Outage } from '../infra/database/outage.js';
import { unavailable } from '../protocol/refusal.js';
import { refuse } from './http/errors.js';

/** An outage is no bug, so the caller is told its cause. In GraphQL it is an error: a refusal says that nothing changed. */
@Catch(Outage)
export class OutageFilter implements ExceptionFilter {
  catch(outage: Outage, host: ArgumentsHost): void {
    if (host.getType() !== 'http') throw outage;
    void refuse(host.switchToHttp().getResponse<FastifyReply>(), unavailable(outage.message));
  }
}
