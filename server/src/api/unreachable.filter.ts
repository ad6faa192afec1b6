import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Unreachable } from '../infra/team/calls.js';
import { unavailable } from '../protocol/refusal.js';
import { refuse } from './http/errors.js';

/** Tells the caller the cause. In GraphQL it is an error, since a refusal would say that nothing was changed. */
@Catch(Unreachable)
export class UnreachableFilter implements ExceptionFilter {
  catch(error: Unreachable, host: ArgumentsHost): void {
    if (host.getType() !== 'http') throw error;
    void refuse(host.switchToHttp().getResponse<FastifyReply>(), unavailable(error.message));
  }
}
