import {
  GraphQLError,
  KnownFragmentNamesRule,
  Location,
  NoFragmentCyclesRule,
  NoUnusedFragmentsRule,
  UniqueFragmentNamesRule,
  validate,
  type DocumentNode,
  type GraphQLSchema,
} from 'graphql';
import { weigh } from './weight.js';

/** Names, values and punctuation. A string is one, however long. */
export const MAX_TOKENS = 2000;
export const PARSING = { maxLexicalTokens: MAX_TOKENS, maxComments: MAX_TOKENS };
/** The standard introspection query is the deepest that has a use, at 15. */
export const MAX_DEPTH = 20;
export const MAX_COST = 50_000;

/** With these met, every fragment is weighed, and as often as it is spread. */
const FRAGMENT_RULES = [KnownFragmentNamesRule, NoFragmentCyclesRule, NoUnusedFragmentsRule, UniqueFragmentNamesRule];

export const invalid = (message: string) => new GraphQLError(message, { extensions: { code: 'invalid' } });

/** Throws if the document asks too much. It runs before full validation, which is slow on just such a document. */
export function refuseExcess(schema: GraphQLSchema, document: DocumentNode): void {
  // Mercurius also takes a syntax tree as JSON, whose tokens nobody has counted.
  if (!(document.loc instanceof Location)) throw invalid('The query must be GraphQL text.');
  const [flaw] = validate(schema, document, FRAGMENT_RULES);
  if (flaw) throw flaw;
  const { depth, cost } = weigh(schema, document);
  if (depth > MAX_DEPTH) throw invalid(`The operation is ${depth} fields deep, and the limit is ${MAX_DEPTH}.`);
  if (cost > MAX_COST) {
    throw invalid(
      `The operation costs ${cost}, and the limit is ${MAX_COST}. Ask for fewer fields or smaller pages, or split it.`,
    );
  }
}
