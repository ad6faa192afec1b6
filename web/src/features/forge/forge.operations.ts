import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED } from '../../graphql/send';

export const FORGE = graphql(`
  query Forge($key: String!) {
    forge(boardId: $key) {
      boardId
      kind
      url
      repository
      issuesOnly
      appId
      importLabel
      pollSeconds
      connectedBy
      connectedAt
      webhookUrl
      canCreateWebhook
      polledAt
      webhookAt
      failure
      failingSince
      limitedUntil
    }
  }
`);

export type Connection = NonNullable<ResultOf<typeof FORGE>['forge']>;

export const FORGE_GUESS = graphql(`
  query ForgeGuess($key: String!) {
    forgeGuess(boardId: $key) {
      kind
      url
      repository
    }
  }
`);

export const CONNECT_FORGE = graphql(
  `
    mutation ConnectForge($key: String!, $forge: ForgeInput!) {
      result: connectForge(boardId: $key, forge: $forge) {
        __typename
        ... on Connected {
          notes
        }
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const CONFIGURE_FORGE = graphql(
  `
    mutation ConfigureForge($key: String!, $importLabel: String, $pollSeconds: Int) {
      result: configureForge(boardId: $key, importLabel: $importLabel, pollSeconds: $pollSeconds) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const SET_UP_WEBHOOK = graphql(
  `
    mutation SetUpForgeWebhook($key: String!, $byHand: Boolean) {
      result: setUpForgeWebhook(boardId: $key, byHand: $byHand) {
        __typename
        ... on Connected {
          webhookSecret
        }
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const DISCONNECT_FORGE = graphql(
  `
    mutation DisconnectForge($key: String!) {
      result: disconnectForge(boardId: $key) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);
