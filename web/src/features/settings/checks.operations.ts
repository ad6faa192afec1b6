import { graphql, type ResultOf } from '../../graphql/graphql';

export const CHECKS = graphql(`
  query Checks($key: String!) {
    checks(key: $key) {
      areKept
      trouble
      steps {
        name
        command
        hard
        result {
          passed
          ms
          output
        }
      }
    }
  }
`);

export const TRIAL = graphql(`
  query ChecksTrial($key: String!) {
    checksTrial(key: $key) {
      state
      steps {
        name
        command
        hard
        result {
          passed
          ms
          output
        }
      }
    }
  }
`);

export const PROPOSE = graphql(`
  mutation ProposeChecks($key: String!, $try: Boolean!, $testCommand: String) {
    result: proposeChecks(key: $key, try: $try, testCommand: $testCommand) {
      __typename
      ... on Proposal {
        files {
          path
          text
        }
        steps {
          name
          command
          hard
          result {
            passed
            ms
            output
          }
        }
      }
      ... on Refusal {
        code
        message
      }
    }
  }
`);

export const KEEP = graphql(`
  mutation KeepChecks($key: String!, $files: [RuleFileInput!]!) {
    result: keepChecks(key: $key, files: $files) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export type Step = ResultOf<typeof CHECKS>['checks']['steps'][number];
export type Proposed = ResultOf<typeof PROPOSE>['result'];
