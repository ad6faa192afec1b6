import { graphql, type ResultOf } from '../../graphql/graphql';

export const AGENTS = graphql(`
  query Agents {
    agents {
      id
      name
      command
      package
      node
      path
      version
      advice
      signIn
      boards
      installable
      installing
      added
      pause {
        until
        message
      }
    }
  }
`);

export const INSTALL_AGENT = graphql(`
  mutation InstallAgent($id: String!) {
    result: installAgent(id: $id) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const ADD_AGENT = graphql(`
  mutation AddAgent($id: String!, $command: String!, $args: [String!], $env: [String!], $state: [String!]) {
    result: addAgent(id: $id, command: $command, args: $args, env: $env, state: $state) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const REMOVE_AGENT = graphql(`
  mutation RemoveAgent($id: String!) {
    result: removeAgent(id: $id) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const FINDINGS = graphql(`
  fragment Findings on Checkup {
    findings {
      check
      state
      message
      remedy
    }
  }
`);

export const CHECKUP = graphql(
  `
    mutation Checkup($agent: String) {
      result: checkup(agent: $agent) {
        __typename
        ...Findings
        ... on Refusal {
          message
        }
      }
    }
  `,
  [FINDINGS],
);

export type Agent = ResultOf<typeof AGENTS>['agents'][number];
export type Finding = ResultOf<typeof FINDINGS>['findings'][number];
