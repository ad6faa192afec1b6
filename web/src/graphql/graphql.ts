import { print, type DocumentNode } from '@0no-co/graphql.web';
import { initGraphQLTada } from 'gql.tada';
import type { introspection } from './generated/schema';

export const graphql = initGraphQLTada<{
  introspection: introspection;
  scalars: { JSON: unknown };
  disableMasking: true;
}>();

/** An operation as it is sent, without its indentation. */
export const textOf = (document: DocumentNode) => print(document).replace(/\n */g, ' ');

export type { ResultOf, TadaDocumentNode as Operation, VariablesOf } from 'gql.tada';
