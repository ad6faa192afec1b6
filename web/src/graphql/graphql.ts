import { initGraphQLTada } from 'gql.tada';
import type { introspection } from './generated/schema';

export const graphql = initGraphQLTada<{
  introspection: introspection;
  scalars: { JSON: unknown };
  disableMasking: true;
}>();

export type { ResultOf } from 'gql.tada';
