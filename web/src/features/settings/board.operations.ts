import { graphql, type ResultOf } from '../../graphql/graphql';

export const BOARD_SETTINGS = graphql(`
  query BoardSettings($key: String!) {
    board(key: $key) {
      key
      repo
      base
      agent
      executor
      manual
      maxRuns
      settings
    }
  }
`);

export const AGENT_CHOICES = graphql(`
  query AgentChoices($key: String!) {
    agentChoices(key: $key) {
      id
      name
      found
    }
  }
`);

export const CONFIGURE_BOARD = graphql(`
  mutation ConfigureBoard(
    $key: String!
    $agent: String
    $manual: Boolean
    $maxRuns: Int
    $executor: String
    $settings: JSON
  ) {
    result: configureBoard(
      key: $key
      agent: $agent
      manual: $manual
      maxRuns: $maxRuns
      executor: $executor
      settings: $settings
    ) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const BUDGETS = graphql(`
  query Budgets($key: String!) {
    budgets(key: $key) {
      scope
      measure
      set
      byDefault
    }
    dailyUsage(boardId: $key) {
      day
      seconds
      tokens
      usd
    }
  }
`);

export const WORKTREES = graphql(`
  query Worktrees($key: String!) {
    worktrees(boardId: $key) {
      cardId
      lane
      bytes
      idleSince
      goesAt
      keptBecause
    }
  }
`);

export const RECLAIM = graphql(`
  mutation Reclaim($target: String!) {
    result: reclaimWorktrees(target: $target) {
      __typename
      ... on Reclamation {
        worktrees {
          cardId
          keptBecause
        }
      }
      ... on Refusal {
        message
      }
    }
  }
`);

export type BoardSettings = ResultOf<typeof BOARD_SETTINGS>['board'];
export type Cap = ResultOf<typeof BUDGETS>['budgets'][number];
