import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyAdapter } from '@nestjs/platform-fastify';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { pick } from 'es-toolkit';
import { Ledger } from '../../app/runs/ledger.js';
import { VERSION } from '../../infra/config/paths.js';
import type { Actor } from '../../protocol/actor.js';
import { Toolbox } from './toolbox.js';
import { TOOL_NAMES } from './tools.js';

const PROTOCOL_HEADERS = ['accept', 'content-type', 'mcp-protocol-version'];

/**
 * Streamable HTTP with no sessions. Each request is judged by its own token and leaves nothing behind, so an abandoned
 * client costs nothing and a restart loses nothing.
 */
@Injectable()
export class McpEndpoint implements OnModuleInit {
  /** Making a validator is most of the cost of making a server, so all of them share this one. */
  private readonly options = { capabilities: { tools: {} }, jsonSchemaValidator: new AjvJsonSchemaValidator() };

  constructor(
    private readonly host: HttpAdapterHost<FastifyAdapter>,
    private readonly toolbox: Toolbox,
    private readonly ledger: Ledger,
  ) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    fastify.post('/mcp', (request, reply) => this.handle(request, reply));
    fastify.route({
      method: ['GET', 'DELETE'],
      url: '/mcp',
      handler: (_, reply) => reply.code(405).header('allow', 'POST').send(),
    });
  }

  private async handle(asked: FastifyRequest, reply: FastifyReply): Promise<FastifyReply> {
    const { actor, headers, body } = asked;
    if (!actor) throw new Error('The gatekeeper let through a request with no token');
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await this.serverFor(actor, asked).connect(transport);

    const request = new Request('http://sluice/mcp', {
      method: 'POST',
      headers: pick(headers, PROTOCOL_HEADERS) as Record<string, string>,
    });
    const response = await transport.handleRequest(request, { parsedBody: body ?? null });
    return reply
      .code(response.status)
      .headers(Object.fromEntries(response.headers))
      .send(await response.text());
  }

  /** The tools differ by token and are described in JSON Schema, so they are served below the SDK's own registry. */
  private serverFor(actor: Actor, asked: FastifyRequest) {
    const { server } = new McpServer({ name: 'sluice', version: VERSION }, this.options);
    server.setRequestHandler(ListToolsRequestSchema, async () => {
      const [tools] = await Promise.all([this.toolbox.list(actor), this.ledger.noteToolsListed(actor)]);
      return { tools };
    });
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      asked.operation = TOOL_NAMES.find((name) => name === params.name);
      return this.toolbox.call(actor, params.name, params.arguments);
    });
    return server;
  }
}
