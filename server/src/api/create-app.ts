import 'reflect-metadata';
import { setFlagsFromString } from 'node:v8';
import fastifyCookie from '@fastify/cookie';
import { Module, type DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { WebhookReceiver } from '../app/forge/webhook.receiver.js';
import type { Config } from '../infra/config/config.js';
import { hushFaults, NEST_LOGGER } from '../infra/fault-log.js';
import { GraphqlModule } from './graphql/graphql.module.js';
import { SocketEndpoint } from './graphql/socket.endpoint.js';
import { withoutCookiePath } from './http/cookie-path.js';
import { MAX_BODY_BYTES, refuseUnreadable } from './http/errors.js';
import { serveForgeWebhook } from './http/forge-webhook.js';
import { Gatekeeper } from './http/gatekeeper.js';
import { HttpModule } from './http/http.module.js';
import { limitJsonBodies } from './http/json-body.js';
import { meterRequests } from './http/request.meter.js';
import { serveWebApp } from './http/web-app.js';
import { McpModule } from './mcp/mcp.module.js';
import { UnreachableFilter } from './unreachable.filter.js';

/** On every answer, unless its route knows better: no browser keeps it, runs it, frames it or lends it to a site. */
const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

@Module({ imports: [HttpModule, GraphqlModule, McpModule] })
class ApiModule {}

/** The HTTP server, not yet listening: GraphQL, MCP, sign-in and the web app. */
export async function createApp(config: Config, infra: DynamicModule): Promise<NestFastifyApplication> {
  // What builds the app runs once. Optimising it would take a sixth of the start's CPU time, and 15 MB.
  setFlagsFromString('--no-opt');
  hushFaults(false);
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: ApiModule, imports: [infra] },
    new FastifyAdapter({
      bodyLimit: MAX_BODY_BYTES,
      forceCloseConnections: true,
      // With no HEAD routes, a program that only probes a sign-in link does not use it up.
      exposeHeadRoutes: false,
      // Fastify would wait for ever for the rest of a body whose sender has vanished. An answer may take longer.
      requestTimeout: 120_000,
      rewriteUrl: withoutCookiePath,
      trustProxy: config.isTrustedProxy,
    }),
    { logger: NEST_LOGGER, abortOnError: false, bodyParser: false },
  );
  app.useGlobalFilters(new UnreachableFilter());
  const fastify = app.getHttpAdapter().getInstance();
  fastify.addHook('onReady', () => setFlagsFromString('--opt'));
  fastify.addHook('onRoute', (route) => void (route.errorHandler ??= refuseUnreadable));
  // That leaves JSON, which another site's page cannot send without asking first.
  fastify.removeContentTypeParser('text/plain');
  limitJsonBodies(fastify);
  await fastify.register(fastifyCookie);
  await app.get(SocketEndpoint).attachTo(fastify);
  const gatekeeper = app.get(Gatekeeper);
  fastify.addHook('onRequest', (request, reply) => gatekeeper.admit(request, reply.headers(HEADERS)));
  meterRequests(fastify);
  await serveForgeWebhook(fastify, app.get(WebhookReceiver));
  await serveWebApp(fastify);
  return app;
}
