import { graphql, type ResultOf } from '../../graphql/graphql';

export const SECRETS = graphql(`
  query Secrets($key: String!) {
    secrets(boardId: $key) {
      name
      givenTo
      setBy
      setAt
      usable
    }
  }
`);

export const SET_SECRET = graphql(`
  mutation SetSecret($key: String!, $name: String!, $value: String!, $givenTo: String) {
    result: setSecret(boardId: $key, name: $name, value: $value, givenTo: $givenTo) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const REMOVE_SECRET = graphql(`
  mutation RemoveSecret($key: String!, $name: String!) {
    result: removeSecret(boardId: $key, name: $name) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const AUDIT = graphql(`
  query LatestAudit($key: String!, $cardId: String, $decision: String, $after: String) {
    latestAudit(boardId: $key, cardId: $cardId, decision: $decision, after: $after) {
      next
      entries {
        id
        at
        card
        decision
        by
        person
        rule
        act
        why
        title
        command
        paths
      }
    }
  }
`);

export const PERMITS = graphql(`
  query Permits($key: String!, $command: String!) {
    permits(boardId: $key, command: $command) {
      act
      effect
      why
    }
  }
`);

export type AuditEntry = ResultOf<typeof AUDIT>['latestAudit']['entries'][number];
export type Verdict = ResultOf<typeof PERMITS>['permits'][number];
