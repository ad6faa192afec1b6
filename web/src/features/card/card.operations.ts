import { graphql, type ResultOf } from '../../graphql/graphql';
import { GATE } from '../move/move.operations';

export const CARD = graphql(
  `
    query Card($cardId: String!) {
      card(cardId: $cardId) {
        id
        title
        description
        lane
        priority
        labels
        activity
        story
        plan
        report
        review
        summary
        attention {
          reason
          message
        }
        question {
          id
          kind
          text
        }
        delivery {
          state
          commit
        }
        pendingMove {
          to
          commit
        }
        moves {
          to
          needsReason
        }
        gates {
          ...Finding
        }
        waivers {
          kind
          name
          reason
          by
        }
        comments {
          by
          text
        }
        runs {
          id
          holder
          agent
          lane
          state
          message
          model
          usage {
            seconds
            tokens
            usd
          }
        }
        usage {
          seconds
          tokens
          usd
        }
        history {
          at
          text
        }
      }
      checkpoints(cardId: $cardId) {
        number
        at
        why
        commit
        ref
        uncommitted
        omitted
        runId
      }
      evidence(cardId: $cardId) {
        kind
        outcome
        summary
        commit
        by
        at
        detail
      }
    }
  `,
  [GATE],
);

export const HISTORY = graphql(`
  query History($cardId: String!, $before: String) {
    history(cardId: $cardId, before: $before) {
      earlier
      lines {
        at
        text
      }
    }
  }
`);

export const ROLL_BACK = graphql(`
  mutation RollBack($cardId: String!, $checkpoint: Int!) {
    result: rollBackCard(cardId: $cardId, checkpoint: $checkpoint) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const WAIVE = graphql(`
  mutation Waive($cardId: String!, $name: String!, $reason: String!) {
    result: waive(cardId: $cardId, name: $name, reason: $reason) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const REVOKE_WAIVER = graphql(`
  mutation RevokeWaiver($cardId: String!, $name: String!, $isMetric: Boolean!) {
    result: revokeWaiver(cardId: $cardId, name: $name, isMetric: $isMetric) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const COMMENT = graphql(`
  mutation Comment($cardId: String!, $fields: JSON) {
    result: updateCard(cardId: $cardId, fields: $fields) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export type Card = ResultOf<typeof CARD>['card'];
export type Checkpoint = ResultOf<typeof CARD>['checkpoints'][number];
export type Evidence = ResultOf<typeof CARD>['evidence'][number];
