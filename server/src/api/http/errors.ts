import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { GraphQLError } from 'graphql';
import type { Refusal, RefusalCode } from '../../protocol/refusal.js';

/** Room for the largest card after JSON has escaped it. */
export const MAX_BODY_BYTES = 8 * 1024 * 1024;

const CODES: Record<number, string> = { 401: 'unauthenticated', 403: 'forbidden' };

const CLEARER: Record<number, string> = {
  413: `The request is larger than ${MAX_BODY_BYTES / 2 ** 20} MB.`,
  415: 'Send JSON, with "Content-Type: application/json".',
};

const STATUS: Record<RefusalCode, number> = {
  invalid: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  unavailable: 503,
};

export const refuse = (reply: FastifyReply, { code, message, gate }: Refusal) =>
  reply.code(STATUS[code]).send({ errors: [{ message, extensions: { code, gate } }] });

/** Refuses a request that reaches no service, in the shape of every other error. */
export const turnAway = (reply: FastifyReply, status: number, message: string) =>
  reply
    .code(status)
    .send({ errors: [{ message: CLEARER[status] ?? message, extensions: { code: CODES[status] ?? 'invalid' } }] });

/** Answers for a body that cannot be read, or an operation past a limit. Any other error goes on to the next handler. */
export function refuseUnreadable(error: FastifyError, _: FastifyRequest, reply: FastifyReply): void {
  if (error instanceof GraphQLError) void turnAway(reply, 400, error.message);
  else if (/^FST_ERR_CTP_/.test(error.code)) void turnAway(reply, error.statusCode ?? 400, error.message);
  else throw error;
}
