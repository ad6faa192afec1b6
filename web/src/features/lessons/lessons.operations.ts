import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED } from '../../graphql/send';

export const LESSONS = graphql(`
  query Lessons($key: String!) {
    lessons(boardId: $key) {
      id
      repository
      state
      text
      paths
      cardId
      cause
      by
      at
      decidedBy
    }
  }
`);

export type Lesson = ResultOf<typeof LESSONS>['lessons'][number];

export const WAITING_LESSONS = graphql(`
  query WaitingLessons {
    waitingLessons {
      boardId
      count
    }
  }
`);

export const ADD_LESSON = graphql(
  `
    mutation AddLesson($key: String!, $text: String!, $paths: [String!], $repository: String) {
      result: addLesson(boardId: $key, text: $text, paths: $paths, repository: $repository) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const ACCEPT_LESSON = graphql(
  `
    mutation AcceptLesson($key: String!, $id: Int!, $text: String, $paths: [String!]) {
      result: acceptLesson(boardId: $key, id: $id, text: $text, paths: $paths) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const DISMISS_LESSON = graphql(
  `
    mutation DismissLesson($key: String!, $id: Int!) {
      result: dismissLesson(boardId: $key, id: $id) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);
