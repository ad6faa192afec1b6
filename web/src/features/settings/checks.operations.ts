import { graphql, type ResultOf } from '../../graphql/graphql';

const STEP = graphql(`
  fragment Step on CheckStep {
    name
    command
    hard
    result {
      passed
      ms
      output
    }
  }
`);

export const CHECKS = graphql(
  `
    query Checks($key: String!) {
      checks(key: $key) {
        areKept
        trouble
        steps {
          ...Step
        }
      }
    }
  `,
  [STEP],
);

export const TRIAL = graphql(
  `
    query ChecksTrial($key: String!) {
      checksTrial(key: $key) {
        state
        steps {
          ...Step
        }
      }
    }
  `,
  [STEP],
);

export const PROPOSE = graphql(
  `
    mutation ProposeChecks($key: String!, $try: Boolean!, $testCommand: String) {
      result: proposeChecks(key: $key, try: $try, testCommand: $testCommand) {
        __typename
        ... on Proposal {
          files {
            path
            text
          }
          steps {
            ...Step
          }
        }
        ... on Refusal {
          code
          message
        }
      }
    }
  `,
  [STEP],
);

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

export type Step = ResultOf<typeof STEP>;
export type Proposed = ResultOf<typeof PROPOSE>['result'];
