import type { FastifyInstance } from 'fastify';
import { timer } from '../../infra/metrics.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** The first field of a GraphQL operation, or an MCP tool. Never a word of the caller's own. */
    operation?: string;
  }
}

const REQUESTS = timer('request', 'HTTP requests that were answered.', ['route', 'operation', 'status']);

export function meterRequests(fastify: FastifyInstance): void {
  fastify.addHook('onResponse', ({ routeOptions, operation = '' }, reply, done) => {
    REQUESTS.observe({ route: routeOptions.url ?? '', operation, status: reply.statusCode }, reply.elapsedTime / 1000);
    done();
  });
}
