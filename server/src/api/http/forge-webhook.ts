import type { FastifyInstance } from 'fastify';
import type { WebhookReceiver } from '../../app/forge/webhook.receiver.js';
import { Refusal } from '../../protocol/refusal.js';
import { refuse } from './errors.js';

/** Its signature is its credential, so it takes no token. */
const FORGE_WEBHOOK = '/api/boards/:key/forge/webhook';

/** That of a board's first repository, and that of any other. */
export const FORGE_WEBHOOKS = [FORGE_WEBHOOK, `${FORGE_WEBHOOK}/:repository`];

/** The signature is of the bytes as they were sent, so this route has a scope of its own, where no body is parsed. */
export async function serveForgeWebhook(fastify: FastifyInstance, receiver: WebhookReceiver): Promise<void> {
  await fastify.register((scope, _, done) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, next) => next(null, body));
    for (const route of FORGE_WEBHOOKS) {
      scope.post<{ Params: { key: string; repository?: string }; Body?: Buffer }>(
        route,
        async ({ params, headers, body }, reply) => {
          const answer = await receiver.receive(
            `${params.key}/${params.repository ?? ''}`,
            headers,
            body ?? Buffer.alloc(0),
          );
          return answer instanceof Refusal ? refuse(reply, answer) : reply.code(202).send(answer);
        },
      );
    }
    done();
  });
}
