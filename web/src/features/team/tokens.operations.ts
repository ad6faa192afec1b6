import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED } from '../../graphql/send';

export const TOKENS = graphql(`
  query Tokens {
    tokens {
      id
      name
      role
      boardId
      isOwner
      madeBy
      createdAt
    }
  }
`);

export type Token = ResultOf<typeof TOKENS>['tokens'][number];

export const CREATE_TOKEN = graphql(
  `
    mutation CreateToken($name: String!, $role: String!, $boardId: String) {
      result: createToken(name: $name, role: $role, boardId: $boardId) {
        __typename
        ...Refused
        ... on NewToken {
          name
          token
        }
      }
    }
  `,
  [REFUSED],
);

export const REVOKE_TOKEN = graphql(
  `
    mutation RevokeToken($id: String!) {
      result: revokeToken(id: $id) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);
