import { graphql } from '../../graphql/graphql';
import { refusalIn, request } from '../../graphql/request';

const ASSIGN = graphql(`
  mutation AssignCard($cardId: String!, $personId: String) {
    result: assignCard(cardId: $cardId, personId: $personId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

const UPDATE = graphql(`
  mutation SetPriority($cardId: String!, $fields: JSON) {
    result: updateCard(cardId: $cardId, fields: $fields) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

const ARCHIVE = graphql(`
  mutation ArchiveCard($cardId: String!) {
    result: archiveCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

const RESTORE = graphql(`
  mutation RestoreCard($cardId: String!) {
    result: restoreCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

const PAUSE = graphql(`
  mutation PauseCard($cardId: String!) {
    result: pauseCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

const RESUME = graphql(`
  mutation ResumeCard($cardId: String!) {
    result: resumeCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

// Each answers why it was refused, or undefined.
export const assignCard = (cardId: string, personId: string | null) =>
  request(ASSIGN, { cardId, personId }).then(refusalIn);
export const setPriority = (cardId: string, priority: string) =>
  request(UPDATE, { cardId, fields: { priority } }).then(refusalIn);
export const archiveCard = (cardId: string) => request(ARCHIVE, { cardId }).then(refusalIn);
export const restoreCard = (cardId: string) => request(RESTORE, { cardId }).then(refusalIn);
export const pauseCard = (cardId: string) => request(PAUSE, { cardId }).then(refusalIn);
export const resumeCard = (cardId: string) => request(RESUME, { cardId }).then(refusalIn);
