import { graphql, type ResultOf } from '../../graphql/graphql';

export const GATE = graphql(`
  fragment Finding on Gate {
    gate
    state
    message
    remedy
    commit
    output
    waitsFor
  }
`);

const VERDICT = graphql(
  `
    fragment Verdict on Move {
      outcome
      lane
      requestId
      unmet {
        ...Finding
      }
    }
  `,
  [GATE],
);

export const MOVE_CARD = graphql(
  `
    mutation MoveCard($cardId: String!, $from: String!, $to: String!, $reason: String, $after: String) {
      result: moveCard(cardId: $cardId, from: $from, targetColumnId: $to, reason: $reason, after: $after, wait: false) {
        __typename
        ...Verdict
        ... on Refusal {
          message
        }
      }
    }
  `,
  [VERDICT],
);

export const AWAIT_MOVE = graphql(
  `
    query AwaitMove($cardId: String!, $requestId: Int!) {
      result: awaitMove(cardId: $cardId, requestId: $requestId) {
        __typename
        ...Verdict
      }
    }
  `,
  [VERDICT],
);

export const ALLOWED_MOVES = graphql(`
  query AllowedMoves($cardId: String!) {
    card(cardId: $cardId) {
      lane
      moves {
        to
        needsReason
      }
    }
  }
`);

export type Gate = ResultOf<typeof GATE>;
