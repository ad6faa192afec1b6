import { graphql, type ResultOf } from '../../graphql/graphql';
import { REFUSED } from '../../graphql/send';

export const MEMBERS = graphql(`
  query Members($boardId: String!) {
    members(boardId: $boardId) {
      id
      name
      email
      role
      isServerAdmin
    }
    invitations {
      id
      email
      role
      boardId
      madeBy
      expiresAt
    }
  }
`);

export const PEOPLE = graphql(`
  query People {
    accounts {
      id
      name
      email
      isServerAdmin
      roles {
        boardId
        role
      }
    }
    invitations {
      id
      email
      role
      boardId
      madeBy
      expiresAt
    }
  }
`);

export type Member = ResultOf<typeof MEMBERS>['members'][number];
export type Account = ResultOf<typeof PEOPLE>['accounts'][number];
export type Invitation = ResultOf<typeof PEOPLE>['invitations'][number];

export const INVITE = graphql(
  `
    mutation Invite($email: String!, $role: String!, $boardId: String) {
      result: invite(email: $email, role: $role, boardId: $boardId) {
        __typename
        ...Refused
        ... on NewInvitation {
          email
          url
        }
      }
    }
  `,
  [REFUSED],
);

export const REVOKE_INVITATION = graphql(
  `
    mutation RevokeInvitation($id: String!) {
      result: revokeInvitation(id: $id) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const SET_ROLE = graphql(
  `
    mutation SetRole($boardId: String!, $person: String!, $role: String!) {
      result: setRole(boardId: $boardId, person: $person, role: $role) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const REMOVE_MEMBER = graphql(
  `
    mutation RemoveMember($boardId: String!, $person: String!) {
      result: removeMember(boardId: $boardId, person: $person) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const SET_SERVER_ADMIN = graphql(
  `
    mutation SetServerAdmin($person: String!, $isServerAdmin: Boolean!) {
      result: setServerAdmin(person: $person, isServerAdmin: $isServerAdmin) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const REMOVE_ACCOUNT = graphql(
  `
    mutation RemoveAccount($person: String!) {
      result: removeAccount(person: $person) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const SIGN_OUT_ACCOUNT = graphql(
  `
    mutation SignOutAccount($person: String!) {
      result: signOutAccount(person: $person) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const CREATE_RESET = graphql(
  `
    mutation CreatePasswordReset($person: String!) {
      result: createPasswordReset(person: $person) {
        __typename
        ...Refused
        ... on PasswordReset {
          url
        }
      }
    }
  `,
  [REFUSED],
);
