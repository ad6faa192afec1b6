import { graphql, type ResultOf } from '../../graphql/graphql';

export const INBOX = graphql(`
  query Inbox {
    inbox {
      count
      waits {
        since
        commit
        question {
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
        }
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
`);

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
