import { graphql, type ResultOf } from '../../graphql/graphql';

export const ORDER = graphql(`
  fragment Order on Order {
    goal
    by
    at
    wait
    waitsOn
    isPushing
  }
`);

export const TERMS = graphql(`
  query Terms($key: String!) {
    board(key: $key) {
      repo: landsIn
      base
      paused
      delivery {
        by
        method
        start
        ci
      }
    }
  }
`);

export const CARD_TERMS = graphql(`
  query CardTerms($key: String!, $cardId: String!) {
    board(key: $key) {
      paused
      delivery {
        method
        start
        ci
      }
    }
    repositoryOf(cardId: $cardId) {
      landsIn
      base
      deliversBy
    }
  }
`);

/** A poll that fails changes no card, so no live update tells of it. */
export const FORGE_HEALTH_MS = 30_000;

export const FORGE_HEALTH = graphql(`
  query ForgeHealth($key: String!) {
    forge(boardId: $key) {
      failure
      issuesOnly
    }
  }
`);

export const CARD_TO_LAND = graphql(`
  query CardToLand($cardId: String!) {
    card(cardId: $cardId) {
      title
      provenCommit
    }
  }
`);

export const LAND_CARD = graphql(`
  mutation LandCard($cardId: String!, $commit: String!) {
    result: landCard(cardId: $cardId, commit: $commit) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const PUBLISH_CARD = graphql(`
  mutation PublishCard($cardId: String!, $commit: String!) {
    result: publishCard(cardId: $cardId, commit: $commit) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export type Order = ResultOf<typeof ORDER>;
export type Terms = ResultOf<typeof TERMS>['board'];

/** It has landed, or may have. Controls that would change its proof or its code are then not worth showing. */
export const isFinal = ({ landing, order }: { landing: object | null; order: Pick<Order, 'isPushing'> | null }) =>
  landing !== null || order?.isPushing === true;
