import { graphql } from '../../graphql/graphql';

// Apart from the panel's operations, so that the inbox and the review page load only these.

export const ANSWER_CARD = graphql(`
  mutation AnswerCard($cardId: String!, $questionId: Int!, $answer: String!) {
    result: answerCard(cardId: $cardId, questionId: $questionId, answer: $answer) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const RETRY_CARD = graphql(`
  mutation RetryCard($cardId: String!) {
    result: retryCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const STOP_CARD = graphql(`
  mutation StopCard($cardId: String!, $keepOrder: Boolean!) {
    result: stopCard(cardId: $cardId, keepOrder: $keepOrder) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const CANCEL_DELIVERY = graphql(`
  mutation CancelDelivery($cardId: String!) {
    result: cancelDelivery(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const MESSAGE_CARD = graphql(`
  mutation MessageCard($cardId: String!, $text: String!) {
    result: messageCard(cardId: $cardId, text: $text) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const APPROVE_CARD = graphql(`
  mutation ApproveCard($cardId: String!, $commit: String!, $land: Boolean!) {
    result: approveCard(cardId: $cardId, commit: $commit, land: $land) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);
