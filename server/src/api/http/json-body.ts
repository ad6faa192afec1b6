import type { FastifyInstance } from 'fastify';
import { GraphQLError } from 'graphql';
import { JsonGauge } from '../../protocol/documents/json-gauge.js';

/** Twice as deep as a document may be, so that one which is a little too deep is refused by its own path. */
const MOST = { depth: 64, values: 200_000 };

/** Has every JSON body measured before it is parsed. */
export function limitJsonBodies(fastify: FastifyInstance): void {
  const parse = fastify.getDefaultJsonParser('error', 'error');
  fastify.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done) => {
    const excess = new JsonGauge(MOST).add(body);
    if (excess) done(new GraphQLError(`The request ${excess}.`));
    else if (request.routeOptions.url === '/graphql' && body.trimStart().startsWith('['))
      done(new GraphQLError('Send one request at a time, and not a list of them.'));
    else void parse(request, body, done);
  });
}
