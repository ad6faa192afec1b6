import { buildClientSchema, getIntrospectionQuery, printSchema } from 'graphql';

/** The GraphQL schema that a running server serves. */
export async function printedSchema(sluice) {
  return `${printSchema(buildClientSchema({ __schema: await sluice.owner.request(getIntrospectionQuery()) }))}\n`;
}
