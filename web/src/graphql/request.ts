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

/** Sends a query or a mutation. It never rejects. */
export async function request<Data, Variables>(
  document: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Promise<Answer<Data>> {
  const { data, errors } = await post<Data>(JSON.stringify({ query: textOf(document), variables })).catch(
    (): Reply<Data> => ({}),
  );
  if (data && !errors) return { data };
  const message = errors?.[0]?.message;
  return { problem: { message: message ?? 'Sluice cannot be reached.', unreachable: message === undefined } };
}

async function post<Data>(body: string) {
  const response = await fetch('/graphql', { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  if (response.status === 401) noteSignedOut();
  return (await response.json()) as Reply<Data>;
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
