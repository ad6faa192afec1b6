import { graphql } from '../../graphql/graphql';

export const ISSUE_SOURCE = graphql(`
  query IssueSource($key: String!) {
    forge(boardId: $key) {
      repository
      importLabel
    }
  }
`);

export const IMPORT_ISSUES = graphql(`
  mutation ImportIssues($key: String!, $issues: [String!], $label: String) {
    result: importIssues(boardId: $key, issues: $issues, label: $label) {
      __typename
      ... on Imports {
        issues {
          number
          outcome
          cardId
          message
        }
        remaining
      }
      ... on Refusal {
        message
      }
    }
  }
`);
