import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { DiskFull } from '../infra/disk-room.js';
import { Unreachable } from '../infra/team/calls.js';
import { unavailable } from '../protocol/refusal.js';
import { refuse } from './http/errors.js';

/** Tells the caller the cause. In GraphQL it is an error, since a refusal would say that nothing was changed. */
@Catch(Unreachable, DiskFull)
export class UnreachableFilter implements ExceptionFilter {
  catch(error: Unreachable | DiskFull, host: ArgumentsHost): void {
    if (host.getType() !== 'http') throw error;
    void refuse(host.switchToHttp().getResponse<FastifyReply>(), unavailable(error.message));
  }
}
