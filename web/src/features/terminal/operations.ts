import { graphql, type ResultOf, type VariablesOf } from '../../graphql/graphql';
import { request } from '../../graphql/request';

const TERMINAL = graphql(`
  fragment TerminalFields on Terminal {
    id
    kind
    title
    cardId
    sessionKey
    ending {
      exitCode
      message
    }
  }
`);

export type TerminalInfo = ResultOf<typeof TERMINAL>;
export type Ending = NonNullable<TerminalInfo['ending']>;

/** The person's own: on one card, or with no `cardId` all. */
export const TERMINALS = graphql(
  `
    query Terminals($cardId: String) {
      terminals(cardId: $cardId) {
        ...TerminalFields
      }
    }
  `,
  [TERMINAL],
);

const OPEN = graphql(
  `
    mutation OpenTerminal($input: NewTerminal!) {
      result: openTerminal(input: $input) {
        __typename
        ...TerminalFields
        ... on Refusal {
          message
        }
      }
    }
  `,
  [TERMINAL],
);

const CLOSE = graphql(`
  mutation CloseTerminal($id: String!) {
    result: closeTerminal(id: $id) {
      __typename
      ... on Refusal {
        code
        message
      }
    }
  }
`);

export const TYPE = graphql(`
  mutation TypeInTerminal($id: String!, $keys: String!) {
    result: typeInTerminal(id: $id, keys: $keys) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const RESIZE = graphql(`
  mutation ResizeTerminal($id: String!, $cols: Int!, $rows: Int!) {
    result: resizeTerminal(id: $id, cols: $cols, rows: $rows) {
      __typename
    }
  }
`);

export const OUTPUT = graphql(`
  subscription TerminalOutput($id: String!) {
    output: terminalOutput(id: $id) {
      data
      isWhole
      cols
      rows
      ending {
        exitCode
        message
      }
    }
  }
`);

/** Answers the terminal, or why there is none. */
export async function openTerminal(input: VariablesOf<typeof OPEN>['input']): Promise<TerminalInfo | string> {
  const { data, problem } = await request(OPEN, { input });
  if (problem) return problem.message;
  return data.result.__typename === 'Refusal' ? data.result.message : data.result;
}

/** Answers why it is still open, or undefined. */
export async function closeTerminal(id: string): Promise<string | undefined> {
  const { data, problem } = await request(CLOSE, { id });
  if (problem) return problem.message;
  return data.result.__typename === 'Refusal' && data.result.code !== 'not_found' ? data.result.message : undefined;
}
