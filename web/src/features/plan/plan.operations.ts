import { graphql, type ResultOf } from '../../graphql/graphql';

export const REVISIONS = graphql(`
  query Revisions($cardId: String!) {
    revisions(cardId: $cardId) {
      number
      by
      at
      changed
      verdicts {
        by
        at
        note
      }
    }
  }
`);

export const PLAN_DIFF = graphql(`
  query PlanDiff($cardId: String!, $from: Int!, $to: Int!) {
    planDiff(cardId: $cardId, from: $from, to: $to) {
      changes {
        section
        hunks {
          oldStart
          oldLines
          newStart
          newLines
          text
        }
      }
    }
  }
`);

export const APPROVE_PLAN = graphql(`
  mutation ApprovePlan($cardId: String!, $revision: Int!, $yaml: String, $base: JSON) {
    result: approvePlan(cardId: $cardId, revision: $revision, yaml: $yaml, base: $base) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const REQUEST_CHANGES = graphql(`
  mutation RequestPlanChanges($cardId: String!, $revision: Int!, $note: String!) {
    result: requestPlanChanges(cardId: $cardId, revision: $revision, note: $note) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const RESTORE_PLAN = graphql(`
  mutation RestorePlan($cardId: String!, $revision: Int!, $number: Int!) {
    result: restorePlan(cardId: $cardId, revision: $revision, number: $number) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export type Revision = ResultOf<typeof REVISIONS>['revisions'][number];
