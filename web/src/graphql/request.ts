import { Client, fetchExchange, type AnyVariables, type TypedDocumentNode } from 'urql';
import { noteSignedOut } from './session';

export interface Problem {
  message: string;
  /** The server gave no answer, so asking again may help. */
  unreachable: boolean;
}

export type Answer<Data> = { data: Data; problem?: undefined } | { data?: undefined; problem: Problem };

/** Sends a query or a mutation. It never rejects. */
export async function request<Data, Variables extends AnyVariables>(
  document: TypedDocumentNode<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Answer<Data>> {
  // A client joins identical queries, and the earlier one's answer may predate the change that prompted this one.
  const client = new Client({ url: '/graphql', exchanges: [fetchExchange], preferGetMethod: false });
  const isMutation = document.definitions.some(
    (node: { kind: string; operation?: string }) => node.operation === 'mutation',
  );
  const { data, error } = await (isMutation ? client.mutation(document, variables) : client.query(document, variables));
  if (data && !error) return { data };

  if ((error?.response as Response | undefined)?.status === 401) noteSignedOut();
  const message = error?.graphQLErrors[0]?.message;
  return { problem: { message: message ?? 'Sluice cannot be reached.', unreachable: message === undefined } };
}

type Outcome = { __typename: 'Refusal'; message: string } | { __typename: 'Card' };

/** Why a change to a card was not made, or undefined if it was. */
export function refusalIn({ data, problem }: Answer<{ result: Outcome }>): string | undefined {
  if (problem) return problem.message;
  return data.result.__typename === 'Refusal' ? data.result.message : undefined;
}
