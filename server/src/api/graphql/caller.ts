import { createParamDecorator } from '@nestjs/common';
import { GqlExecutionContext } from '@nestjs/graphql';
import type { FastifyRequest } from 'fastify';
import type { GraphQLResolveInfo } from 'graphql';
import type { Actor } from '../../protocol/actor.js';
import { NO_TOKEN } from '../http/gatekeeper.js';
import { RefusalError } from './refusal.type.js';

/** Who is asking. Every resolver takes it, and none runs without one. */
export const Caller = createParamDecorator((_: unknown, context): Actor => {
  const execution = GqlExecutionContext.create(context);
  const { actor, request } = execution.getContext<{ actor?: Actor; request?: FastifyRequest }>();
  if (request) request.operation ??= execution.getInfo<GraphQLResolveInfo>().fieldName;
  if (!actor) throw new RefusalError('unauthenticated', NO_TOKEN);
  return actor;
});
