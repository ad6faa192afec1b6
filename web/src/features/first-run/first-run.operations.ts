import { graphql, type ResultOf } from '../../graphql/graphql';

export const SURROUNDINGS = graphql(`
  query Surroundings {
    nearbyRepositories
    workflows {
      id
      name
      description
    }
    sandbox {
      state
      message
      remedy
    }
  }
`);

export const BOARD_DRAFT = graphql(`
  query BoardDraft($repo: String!) {
    boardDraft(repo: $repo) {
      repo
      key
      base
      branches
    }
  }
`);

export const CREATE_BOARD = graphql(`
  mutation CreateBoard(
    $key: String!
    $repo: String!
    $base: String
    $executor: String!
    $workflow: String
    $settings: JSON
  ) {
    result: createBoard(
      key: $key
      repo: $repo
      base: $base
      executor: $executor
      workflow: $workflow
      settings: $settings
    ) {
      __typename
      ... on Board {
        key
      }
      ... on Refusal {
        message
      }
    }
  }
`);

export const START_SAMPLE = graphql(`
  mutation StartSample {
    result: startSample {
      __typename
      ... on Board {
        key
      }
      ... on Refusal {
        message
      }
    }
  }
`);

export type Surroundings = ResultOf<typeof SURROUNDINGS>;
