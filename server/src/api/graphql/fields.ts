import { Args, Field, Int } from '@nestjs/graphql';
import { GraphQLScalarType } from 'graphql';

export const Json = new GraphQLScalarType({ name: 'JSON', description: 'Any JSON value.' });

export const OptionalText = (description?: string) => Field(() => String, { nullable: true, description });
export const OptionalInt = (description?: string) => Field(() => Int, { nullable: true, description });
export const OptionalJson = (description?: string) => Field(() => Json, { nullable: true, description });

export const OptionalArg = (name: string, type: object, description?: string) =>
  Args(name, { type: () => type, nullable: true, description });
