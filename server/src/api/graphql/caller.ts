import { createParamDecorator } from '@nestjs/common';
import { GqlExecutionContext } from '@nestjs/graphql';
import type { Actor } from '../../protocol/actor.js';
import { NO_TOKEN } from '../http/gatekeeper.js';
import { RefusalError } from './refusal.type.js';

/** Who is asking. Every resolver takes it, and none runs without one. */
export const Caller = createParamDecorator((_: unknown, context): Actor => {
  const { actor } = GqlExecutionContext.create(context).getContext<{ actor?: Actor }>();
  if (!actor) throw new RefusalError('unauthenticated', NO_TOKEN);
  return actor;
});
