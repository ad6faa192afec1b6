import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED } from '../../graphql/send';

export const MY_ACCOUNT = graphql(`
  query MyAccount {
    myAccount {
      name
      email
      hasPassword
    }
    mySessions {
      id
      browser
      lastUsedAt
      isCurrent
    }
  }
`);

export type Session = ResultOf<typeof MY_ACCOUNT>['mySessions'][number];

export const CHANGE_NAME = graphql(
  `
    mutation ChangeName($name: String!) {
      result: changeName(name: $name) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const CHANGE_PASSWORD = graphql(
  `
    mutation ChangePassword($present: String!, $password: String!) {
      result: changePassword(present: $present, password: $password) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const REVOKE_SESSION = graphql(
  `
    mutation RevokeSession($id: String!) {
      result: revokeSession(id: $id) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const REVOKE_OTHER_SESSIONS = graphql(
  `
    mutation RevokeOtherSessions {
      result: revokeOtherSessions {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);
