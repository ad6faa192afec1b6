import { withCookie } from './cookie-path';
import { textOf, type Operation } from './graphql';
import { noteSignedOut } from './session';

export interface Problem {
  message: string;
  /** The server gave no answer, so asking again may help. */
  unreachable: boolean;
}

export type Answer<Data> = { data: Data; problem?: undefined } | { data?: undefined; problem: Problem };

interface Reply<Data> {
  data?: Data | null;
  errors?: { message: string }[];
}

/** A connection that was dropped in silence holds a query for many minutes. A mutation may need that long. */
const QUERY_MS = 90_000;

const UNREACHABLE = { message: 'Sluice cannot be reached.', unreachable: true };
const TOO_LARGE = { message: 'This is too large for Sluice, or for the proxy in front of it.', unreachable: false };
const TOO_SLOW = { message: 'The proxy stopped waiting for Sluice, which may still finish this.', unreachable: true };

/** Sends a query or a mutation. It never rejects. */
export async function request<Data, Variables>(
  document: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Answer<Data>> {
  return post<Data>(textOf(document), variables).catch(() => ({ problem: UNREACHABLE }));
}

async function post<Data>(query: string, variables: unknown): Promise<Answer<Data>> {
  const response = await fetch(withCookie('/graphql'), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ query, variables }),
    signal: query.startsWith('mutation') ? undefined : AbortSignal.timeout(QUERY_MS),
  });
  if (response.status === 401) noteSignedOut();
  // A proxy answers these with a page of its own.
  if (response.status === 413) return { problem: TOO_LARGE };
  if (response.status === 504) return { problem: TOO_SLOW };

  const { data, errors } = (await response.json()) as Reply<Data>;
  if (data && !errors) return { data };
  const message = errors?.[0]?.message;
  return { problem: message === undefined ? UNREACHABLE : { message, unreachable: response.status === 503 } };
}

interface Outcome {
  __typename: string;
  message?: string;
}

/** Why a change was not made, or undefined if it was. */
export function refusalIn({ data, problem }: Answer<{ result: Outcome }>): string | undefined {
  if (problem) return problem.message;
  return data.result.__typename === 'Refusal' ? data.result.message : undefined;
}
