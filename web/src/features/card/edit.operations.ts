import { graphql, type ResultOf } from '../../graphql/graphql';

export const CREATE_CARD = graphql(`
  mutation CreateCard($key: String!, $fields: JSON) {
    result: createCard(boardId: $key, fields: $fields) {
      __typename
      ... on Card {
        id
      }
      ... on Refusal {
        message
      }
    }
  }
`);

export const UPDATE_CARD = graphql(`
  mutation UpdateCard($cardId: String!, $fields: JSON, $yaml: String, $base: JSON) {
    result: updateCard(cardId: $cardId, fields: $fields, yaml: $yaml, base: $base) {
      __typename
      ... on Refusal {
        code
        message
      }
    }
  }
`);

export const ASSIGN_CARD = graphql(`
  mutation AssignCard($cardId: String!, $personId: String) {
    result: assignCard(cardId: $cardId, personId: $personId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const PAUSE_CARD = graphql(`
  mutation PauseCard($cardId: String!) {
    result: pauseCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const RESUME_CARD = graphql(`
  mutation ResumeCard($cardId: String!) {
    result: resumeCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const ARCHIVE_CARD = graphql(`
  mutation ArchiveCard($cardId: String!) {
    result: archiveCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const RESTORE_CARD = graphql(`
  mutation RestoreCard($cardId: String!) {
    result: restoreCard(cardId: $cardId) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const CARD_DRAFT = graphql(`
  query CardDraft($cardId: String!) {
    cardDraft(cardId: $cardId) {
      yaml
      base
      revision
      frozen {
        name
        why
      }
    }
  }
`);

export const CHECK_DRAFT = graphql(`
  query CheckDraft($cardId: String!, $yaml: String!, $base: JSON!) {
    checkDraft(cardId: $cardId, yaml: $yaml, base: $base) {
      problems {
        line
        column
        message
        blocks
      }
      conflict {
        base
        fields {
          name
          withMine
          withTheirs
          clashes {
            path
            mine
            theirs
          }
        }
      }
    }
  }
`);

export type DraftCheck = ResultOf<typeof CHECK_DRAFT>['checkDraft'];
export type DraftProblem = DraftCheck['problems'][number];
export type CardDraft = ResultOf<typeof CARD_DRAFT>['cardDraft'];
