import { graphql, type ResultOf } from '../../graphql/graphql';

const BRIEF = graphql(`
  fragment Brief on CardInBrief {
    id
    title
    lane
    rank
    version
    activity
    attention {
      reason
    }
  }
`);

export const LANES = graphql(
  `
    query Lanes($key: String!) {
      board(key: $key) {
        lanes {
          id
          name
          count
          wipLimit
          page {
            nextCursor
            cards {
              ...Brief
            }
          }
        }
      }
    }
  `,
  [BRIEF],
);

export const MORE_CARDS = graphql(
  `
    query MoreCards($key: String!, $lane: String!, $cursor: String!) {
      cards(boardId: $key, lane: $lane, cursor: $cursor) {
        nextCursor
        cards {
          ...Brief
        }
      }
    }
  `,
  [BRIEF],
);

export const COUNTS = graphql(`
  query Counts($key: String!) {
    board(key: $key) {
      lanes {
        id
        count
      }
    }
  }
`);

export const CARD_CHANGED = graphql(
  `
    subscription CardChanged($key: String!) {
      cardChanged(boardId: $key) {
        movedFrom
        lines {
          type
        }
        card {
          ...Brief
        }
      }
    }
  `,
  [BRIEF],
);

export const CHECKS_TROUBLE = graphql(`
  query ChecksTrouble($key: String!) {
    checksTrouble(key: $key)
  }
`);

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

export type Brief = ResultOf<typeof BRIEF>;
export type LoadedLane = ResultOf<typeof LANES>['board']['lanes'][number];
export type Page = LoadedLane['page'];
