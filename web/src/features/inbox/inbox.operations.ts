import { graphql, type ResultOf } from '../../graphql/graphql';
import { ORDER } from '../delivery/delivery.operations';
import { LISTED } from '../sessions/sessions.operations';

export const INBOX = graphql(
  `
    query Inbox {
      inbox {
        count
        waits {
          since
          commit
          order {
            ...Order
          }
          question {
            choices
            id
            kind
            text
          }
          card {
            id
            boardId
            title
            activity
            attention {
              reason
              message
              needsPerson
            }
            delivery {
              state
            }
          }
        }
        sessions {
          ...Listed
        }
        mentions {
          id
          cardId
          title
          by
          text
          at
        }
      }
    }
  `,
  [ORDER, LISTED],
);

export const DISMISS_MENTIONS = graphql(`
  mutation DismissMentions($ids: [ID!]!) {
    result: dismissMentions(ids: $ids) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export type Wait = ResultOf<typeof INBOX>['inbox']['waits'][number];
export type Mention = ResultOf<typeof INBOX>['inbox']['mentions'][number];
