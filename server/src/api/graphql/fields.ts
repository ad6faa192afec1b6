import { Args, Field, Int, type FieldMiddleware, type ReturnTypeFunc } from '@nestjs/graphql';
import { GraphQLScalarType } from 'graphql';

export const Json = new GraphQLScalarType({ name: 'JSON', description: 'Any JSON value.' });

export const OptionalText = (description?: string) => Field(() => String, { nullable: true, description });
export const OptionalInt = (description?: string) => Field(() => Int, { nullable: true, description });
export const OptionalJson = (description?: string) => Field(() => Json, { nullable: true, description });

const call: FieldMiddleware = async (_, next) => ((await next()) as () => unknown)();

/** Its value is a function, which is called only for a query that asks for the field. */
export const OnDemand = (type: ReturnTypeFunc, description: string) => Field(type, { description, middleware: [call] });

export const OptionalArg = (name: string, type: object, description?: string) =>
  Args(name, { type: () => type, nullable: true, description });

/** The values that a field can have, for its description. */
export const oneOf = (values: readonly string[]) => `${values.slice(0, -1).join(', ')} or ${values.at(-1)}`;
