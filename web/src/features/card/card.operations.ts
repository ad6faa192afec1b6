import { graphql, type ResultOf } from '../../graphql/graphql';
import { ORDER } from '../delivery/delivery.operations';
import { GATE } from '../move/move.operations';

export const CARD = graphql(
  `
    query Card($cardId: String!) {
      card(cardId: $cardId) {
        id
        boardId
        title
        description
        lane
        priority
        labels
        repository
        worker
        activity
        subCards
        archived
        paused
        assignee {
          id
          name
        }
        story
        plan
        report
        review
        summary
        sections
        revision
        attention {
          reason
          message
          needsPerson
        }
        question {
          choices
          id
          kind
          text
        }
        delivery {
          state
        }
        provenCommit
        goals
        order {
          ...Order
        }
        landing {
          commit
          method
          by
          at
          unproven
        }
        pullRequest {
          number
          url
          state
        }
        issue {
          number
          url
          author
          closed
          trouble
        }
        adoption {
          agent
          by
          branch
          commit
          commits
        }
        handoff {
          from
          by
          reason
        }
        delay {
          cardId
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
      }
      evidence(cardId: $cardId) {
        kind
        outcome
        summary
        commit
        by
        at
        detail
        stale
        flaky
        forLanding
      }
    }
  `,
  [GATE, ORDER],
);

export const CHECKPOINTS = graphql(`
  query Checkpoints($cardId: String!) {
    checkpoints(cardId: $cardId) {
      number
      at
      why
      commit
      ref
      uncommitted
      omitted
    }
  }
`);

export const CHECKPOINT_TAKEN = graphql(`
  subscription CheckpointTaken($cardId: String!) {
    checkpointTaken(cardId: $cardId)
  }
`);

export const COMMENTS = graphql(`
  query Comments($cardId: String!, $before: String) {
    page: comments(cardId: $cardId, before: $before) {
      earlier
      lines {
        at
        by
        text
        mentioned
      }
    }
  }
`);

export const HISTORY = graphql(`
  query History($cardId: String!, $before: String) {
    page: history(cardId: $cardId, before: $before) {
      earlier
      lines {
        at
        by
        text
        mentioned
      }
    }
  }
`);

export const PASSAGES = graphql(`
  query Passages($cardId: String!) {
    passages(cardId: $cardId) {
      from
      to
      commit
      gates
      waived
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
  mutation Waive($cardId: String!, $name: String!, $isMetric: Boolean!, $reason: String!) {
    result: waive(cardId: $cardId, name: $name, isMetric: $isMetric, reason: $reason) {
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

export type Card = ResultOf<typeof CARD>['card'];
export type Line = ResultOf<typeof HISTORY>['page']['lines'][number];
export type Run = Card['runs'][number];
export type Evidence = ResultOf<typeof CARD>['evidence'][number];
