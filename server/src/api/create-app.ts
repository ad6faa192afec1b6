import 'reflect-metadata';
import fastifyCookie from '@fastify/cookie';
import fastifyStatic from '@fastify/static';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { Config } from '../infra/config/config.js';
import { shipped } from '../infra/config/paths.js';
import { MaskedLogger } from '../infra/fault-log.js';
import { InfraModule } from '../infra/infra.module.js';
import { GraphqlModule } from './graphql/graphql.module.js';
import { Gatekeeper } from './http/gatekeeper.js';
import { HttpModule } from './http/http.module.js';
import { McpModule } from './mcp/mcp.module.js';

/** Room for the largest card after JSON has escaped it. */
const MAX_BODY_BYTES = 8 * 1024 * 1024;

const PAGE_HEADERS = {
  // Cards hold agents' text, which must never make a browser call another site.
  'content-security-policy': "default-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'same-origin',
};

@Module({ imports: [HttpModule, GraphqlModule, McpModule] })
class ApiModule {}

/** The HTTP server, not yet listening: GraphQL, MCP, sign-in and the web app. */
export async function createApp(config: Config): Promise<NestFastifyApplication> {
  const app = await NestFactory.create<NestFastifyApplication>(
    { module: ApiModule, imports: [InfraModule.with(config)] },
    // With no HEAD routes, a program that only probes a sign-in link does not use it up.
    new FastifyAdapter({ bodyLimit: MAX_BODY_BYTES, forceCloseConnections: true, exposeHeadRoutes: false }),
    { logger: new MaskedLogger(), abortOnError: false },
  );
  const fastify = app.getHttpAdapter().getInstance();
  const gatekeeper = app.get(Gatekeeper);
  await fastify.register(fastifyCookie);
  fastify.addHook('onRequest', (request, reply) => gatekeeper.admit(request, reply));
  await fastify.register(fastifyStatic, {
    root: shipped('web/out'),
    setHeaders: (reply) => void reply.headers(PAGE_HEADERS),
  });
  return app;
}
