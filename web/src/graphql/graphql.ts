import type { initGraphQLTada, TadaDocumentNode } from 'gql.tada';
import type { introspection } from './generated/schema';

type Tada = ReturnType<
  typeof initGraphQLTada<{ introspection: introspection; scalars: { JSON: unknown }; disableMasking: true }>
>;

/** A document's own text, and then that of each fragment that it needs, once. */
type Texts = string[];

const gather = (text: string, fragments: Texts[] = []): Texts => [...new Set([text, ...fragments.flat()])];

/** gql.tada gives only the types. Its own function would bring a parser and a printer to the board's first script. */
export const graphql = gather as unknown as Tada;

/** An operation as it is sent, without its comments and indentation. */
export const textOf = <Data, Variables>(document: TadaDocumentNode<Data, Variables>) =>
  (document as unknown as Texts)
    .join('\n')
    .replace(/\s*\n\s*(#.*\n\s*)*/g, ' ')
    .trim();

export type { ResultOf, TadaDocumentNode as Operation, VariablesOf } from 'gql.tada';
