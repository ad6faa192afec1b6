import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED } from '../../graphql/send';

export const REPOSITORIES = graphql(`
  query Repositories($key: String!) {
    board(key: $key) {
      repositories {
        key
        name
        repo
        base
        deliversBy
        followsBoard
        isConnected
        forgeFailure
      }
    }
  }
`);

export const REPOSITORY_TROUBLE = graphql(`
  query RepositoryTrouble($key: String!) {
    checksTrouble(key: $key)
  }
`);

export const ADD_REPOSITORY = graphql(
  `
    mutation AddRepository($key: String!, $repo: String!, $name: String, $base: String) {
      result: addRepository(boardId: $key, repo: $repo, name: $name, base: $base) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const CONFIGURE_REPOSITORY = graphql(
  `
    mutation ConfigureRepository($key: String!, $deliverBy: String) {
      result: configureRepository(key: $key, deliverBy: $deliverBy) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const REMOVE_REPOSITORY = graphql(
  `
    mutation RemoveRepository($key: String!) {
      result: removeRepository(key: $key) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export type Repository = ResultOf<typeof REPOSITORIES>['board']['repositories'][number];
