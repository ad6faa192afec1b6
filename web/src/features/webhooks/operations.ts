import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED } from '../../graphql/send';

export const WEBHOOKS = graphql(`
  query Webhooks($key: String!) {
    webhooks(boardId: $key) {
      name
      format
      host
      events
      allowPrivate
      enabled
      trouble
      pending
      failed
    }
    webhookEventTypes(boardId: $key) {
      type
      when
    }
  }
`);

export type Webhook = ResultOf<typeof WEBHOOKS>['webhooks'][number];
export type EventType = ResultOf<typeof WEBHOOKS>['webhookEventTypes'][number];

export const LOG = graphql(`
  query WebhookLog($key: String!, $name: String, $state: String, $after: String) {
    webhookLog(boardId: $key, name: $name, state: $state, after: $after) {
      messages {
        id
        webhook
        type
        card
        at
        state
        error
        nextAttemptAt
        attempts {
          at
          ms
          status
          error
          answer
        }
        body
      }
      next
    }
  }
`);

export type Message = ResultOf<typeof LOG>['webhookLog']['messages'][number];

export const ADD = graphql(
  `
    mutation AddWebhook(
      $key: String!
      $url: String!
      $name: String
      $format: String
      $events: [String!]
      $allowPrivate: Boolean
    ) {
      result: addWebhook(
        boardId: $key
        url: $url
        name: $name
        format: $format
        events: $events
        allowPrivate: $allowPrivate
      ) {
        __typename
        ... on Webhook {
          secret
        }
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const UPDATE = graphql(
  `
    mutation UpdateWebhook(
      $key: String!
      $name: String!
      $url: String
      $events: [String!]
      $allowPrivate: Boolean
      $enabled: Boolean
    ) {
      result: updateWebhook(
        boardId: $key
        name: $name
        url: $url
        events: $events
        allowPrivate: $allowPrivate
        enabled: $enabled
      ) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const ROTATE = graphql(
  `
    mutation RotateWebhookSecret($key: String!, $name: String!) {
      result: rotateWebhookSecret(boardId: $key, name: $name) {
        __typename
        ... on Webhook {
          secret
        }
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const REMOVE = graphql(
  `
    mutation RemoveWebhook($key: String!, $name: String!) {
      result: removeWebhook(boardId: $key, name: $name) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const TEST = graphql(
  `
    mutation TestWebhook($key: String!, $name: String!) {
      result: testWebhook(boardId: $key, name: $name) {
        __typename
        ... on WebhookMessage {
          error
        }
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const REDELIVER = graphql(
  `
    mutation RedeliverMessage($key: String!, $id: String!) {
      result: redeliverMessage(boardId: $key, id: $id) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const REDELIVER_FAILED = graphql(
  `
    mutation RedeliverFailed($key: String!, $name: String!) {
      result: redeliverFailed(boardId: $key, name: $name) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);
