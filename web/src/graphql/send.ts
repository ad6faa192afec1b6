import { graphql, type Operation } from './graphql';
import { request } from './request';

export const REFUSED = graphql(`
  fragment Refused on Refusal {
    message
  }
`);

type Refusal = { __typename: 'Refusal'; message: string };

const isRefusal = (result: { __typename: string }): result is Refusal => result.__typename === 'Refusal';

/** Sends a mutation, and hands its result to `onDone`. Answers why it was refused, or undefined. */
export async function send<Result extends { __typename: string }, Variables>(
  mutation: Operation<{ result: Result }, Variables>,
  variables: NoInfer<Variables>,
  onDone: (result: Exclude<Result, Refusal>) => void,
): Promise<string | undefined> {
  const { data, problem } = await request(mutation, variables);
  if (problem) return problem.message;
  if (isRefusal(data.result)) return data.result.message;
  onDone(data.result as Exclude<Result, Refusal>);
  return undefined;
}
