import { graphql, type ResultOf } from '../../graphql/graphql';
import { ORDER } from './delivery.operations';

const LIST = graphql(
  `
    fragment List on QueueList {
      hasMore
      cards {
        id
        title
        repository
        step
        activity
        paused
        attention {
          needsPerson
        }
        provenCommit
        goals
        order {
          ...Order
        }
        landing {
          commit
          by
          at
          unproven
        }
        pullRequest {
          number
          url
        }
      }
    }
  `,
  [ORDER],
);

export const QUEUE = graphql(
  `
    query Queue($key: String!) {
      mergeQueue(boardId: $key) {
        queued {
          ...List
        }
        published {
          ...List
        }
        ready {
          ...List
        }
        landed {
          ...List
        }
      }
    }
  `,
  [LIST],
);

export const QUEUE_NEWS = graphql(`
  subscription QueueNews($key: String!) {
    cardChanged(boardId: $key) {
      change
      card {
        delivery {
          state
        }
      }
    }
  }
`);

export type Queue = ResultOf<typeof QUEUE>['mergeQueue'];
export type Entry = ResultOf<typeof LIST>['cards'][number];
