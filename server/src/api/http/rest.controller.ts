import { Readable } from 'node:stream';
import { Body, Controller, Get, Param, Post, Query, Req, Res } from '@nestjs/common';
import { mapValues } from 'es-toolkit';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { ArtifactsService } from '../../app/cards/artifacts.service.js';
import { CiService } from '../../app/checks/ci.service.js';
import { AuditLog } from '../../app/permissions/audit.log.js';
import { forbidden, Refusal } from '../../protocol/refusal.js';
import { refuse } from './errors.js';
import { NO_TOKEN } from './gatekeeper.js';

/** An artifact is an agent's file, so a browser must never run it as a page of this site. */
const INERT = { 'content-security-policy': "sandbox; default-src 'none'; frame-ancestors 'none'" };

/** What is awkward through GraphQL: a CI job's post, a file, and an export. */
@Controller('api')
export class RestController {
  constructor(
    private readonly ci: CiService,
    private readonly artifacts: ArtifactsService,
    private readonly audit: AuditLog,
  ) {}

  @Post('boards/:key/fitness')
  async postFitness(
    @Req() { actor }: FastifyRequest,
    @Param('key') key: string,
    @Body() body: unknown,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const answer = actor ? await this.ci.post(actor, key, body) : forbidden(NO_TOKEN);
    await (answer instanceof Refusal ? refuse(reply, answer) : reply.code(200).send(answer));
  }

  @Get('boards/:key/audit')
  async exportAudit(
    @Req() { actor }: FastifyRequest,
    @Param('key') key: string,
    @Query() query: Record<string, string | string[]>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const lines = actor ? await this.audit.export(actor, key, mapValues(query, String)) : forbidden(NO_TOKEN);
    await (lines instanceof Refusal
      ? refuse(reply, lines)
      : reply
          .headers(INERT)
          .type('application/x-ndjson')
          .send(Readable.from(lines, { objectMode: false })));
  }

  @Get('artifacts/:id')
  async artifact(@Req() { actor }: FastifyRequest, @Param('id') id: string, @Res() reply: FastifyReply): Promise<void> {
    const found = actor ? await this.artifacts.read(actor, id) : forbidden(NO_TOKEN);
    await (found instanceof Refusal
      ? refuse(reply, found)
      : reply.headers(INERT).type(found.mediaType).send(found.bytes));
  }
}
