import { graphql, type ResultOf } from '../../graphql/graphql';

const BRIEF = graphql(`
  fragment Brief on CardInBrief {
    id
    title
    lane
    rank
    version
    priority
    labels
    repository
    archived
    paused
    activity
    parent
    dependsOn
    subCards
    assignee {
      id
      name
    }
    attention {
      needsPerson
    }
    delivery {
      state
    }
  }
`);

export const LANES = graphql(
  `
    query Lanes($key: String!, $filter: CardFilter) {
      board(key: $key) {
        cursor
        paused
        queue
        labels
        lanes(filter: $filter) {
          id
          name
          count
          wipLimit
          page(first: 25) {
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
    query MoreCards($key: String!, $lane: String!, $cursor: String!, $filter: CardFilter) {
      cards(boardId: $key, lane: $lane, cursor: $cursor, filter: $filter) {
        nextCursor
        cards {
          ...Brief
        }
      }
    }
  `,
  [BRIEF],
);

export const MATCHES = graphql(
  `
    query Matches($key: String!, $filter: CardFilter, $first: Int) {
      cards(boardId: $key, filter: $filter, first: $first) {
        cards {
          ...Brief
        }
      }
    }
  `,
  [BRIEF],
);

export const MATCHING_IDS = graphql(`
  query MatchingIds($key: String!, $filter: CardFilter) {
    cards(boardId: $key, filter: $filter, first: 100) {
      cards {
        id
      }
    }
  }
`);

export const TOTALS = graphql(`
  query Totals($key: String!, $filter: CardFilter, $counts: Boolean!) {
    board(key: $key) {
      queue
      lanes(filter: $filter) @include(if: $counts) {
        id
        count
      }
    }
  }
`);

const STRIP = graphql(`
  fragment Strip on GateStrip {
    cardId
    version
    gates {
      gate
      state
      waitsFor
    }
    moves {
      to
      needsReason
    }
  }
`);

export const GATE_STRIPS = graphql(
  `
    query GateStrips($ids: [String!]!) {
      gateStrips(cardIds: $ids) {
        ...Strip
      }
    }
  `,
  [STRIP],
);

export const CARD_CHANGED = graphql(
  `
    subscription CardChanged($key: String!, $after: String) {
      cardChanged(boardId: $key, after: $after) {
        cursor
        replays
        change
        sameGates
        sameQueue
        sameMatches
        sameText
        card {
          ...Brief
        }
        strip {
          ...Strip
        }
      }
    }
  `,
  [BRIEF, STRIP],
);

export const CHECKS_TROUBLE = graphql(`
  query ChecksTrouble($key: String!) {
    checksTrouble(key: $key)
    board(key: $key) {
      workflowTrouble
    }
  }
`);

export const PAUSE_BOARD = graphql(`
  mutation PauseBoard($key: String!) {
    result: pauseBoard(key: $key) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const RESUME_BOARD = graphql(`
  mutation ResumeBoard($key: String!) {
    result: resumeBoard(key: $key) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export type Brief = ResultOf<typeof BRIEF>;
export type Strip = ResultOf<typeof STRIP>;
export type Change = ResultOf<typeof CARD_CHANGED>['cardChanged'];
export type LoadedLane = ResultOf<typeof LANES>['board']['lanes'][number];
export type Page = LoadedLane['page'];
