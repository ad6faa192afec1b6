import { IntrinsicException, type Type } from '@nestjs/common';
import { createUnionType, Field, ObjectType } from '@nestjs/graphql';
import { Refusal } from '../../protocol/refusal.js';

@ObjectType('Refusal', { description: 'An expected "no" to a mutation. Nothing was changed.' })
class RefusalType {
  @Field({ description: 'invalid, forbidden, not_found, conflict or unavailable' }) code!: string;
  @Field() message!: string;
  @Field(() => String, { nullable: true, description: 'The gate that the request would have got around.' })
  gate!: string | null;
}

/** What a mutation returns: its result, or a refusal. */
export const orRefusal = (name: string, type: Type<object>): object =>
  createUnionType({
    name,
    types: () => [type, RefusalType],
    resolveType: (value: unknown) => (value instanceof Refusal ? RefusalType : type),
  });

/** An error with `extensions.code`. Nest does not log an intrinsic one. */
export class RefusalError extends IntrinsicException {
  readonly extensions: { code: string };

  constructor(code: string, message: string) {
    super(message);
    this.extensions = { code };
  }
}

/** Queries and subscriptions report a refusal as a GraphQL error. */
export function orThrow<T>(value: T | Refusal): T {
  if (value instanceof Refusal) throw new RefusalError(value.code, value.message);
  return value;
}
