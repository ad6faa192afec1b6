import { graphql, type ResultOf } from '../../graphql/graphql';
import { FINDINGS } from './agents.operations';

export const AGENT_MODEL = graphql(`
  query AgentModel {
    agentModel {
      api
      endpoint
      model
      context
      inputPrice
      outputPrice
      hasKey
    }
  }
`);

export const SET_MODEL = graphql(`
  mutation SetAgentModel($choice: ModelChoice!) {
    result: setAgentModel(choice: $choice) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const REMOVE_MODEL = graphql(`
  mutation RemoveAgentModel {
    result: removeAgentModel {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const TEST_MODEL = graphql(
  `
    mutation TestAgentModel($choice: ModelChoice!) {
      result: testAgentModel(choice: $choice) {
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

export type AgentModel = NonNullable<ResultOf<typeof AGENT_MODEL>['agentModel']>;
