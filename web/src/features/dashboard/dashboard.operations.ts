import { graphql, type ResultOf } from '../../graphql/graphql';

const SCORES = graphql(`
  fragment Scores on ScoreSeries {
    name
    score
    commits
    points {
      score
      commits
    }
  }
`);

const RANKED = graphql(`
  fragment Ranked on Ranking {
    total
    rows {
      name
      label
      count
    }
  }
`);

const COST = graphql(`
  fragment Cost on AgentCost {
    agent
    cards
    partlyKnown
    unknown
    usdPerCard
  }
`);

export const DASHBOARD = graphql(
  `
    query Dashboard($key: String!, $range: String, $until: String, $repository: String) {
      dashboard(boardId: $key, range: $range, until: $until, repository: $repository) {
        from
        to
        days
        daysPerPoint
        repositories
        uncounted
        flow {
          lane
          name
          removed
          points
        }
        firstPass {
          cards
          passed
          rate
          points {
            cards
            passed
            rate
          }
        }
        cycleTime {
          cards
          median
          p85
          points {
            cards
            median
            p85
          }
        }
        fitness {
          overall {
            ...Scores
          }
          dimensions {
            ...Scores
          }
        }
        gates {
          ...Ranked
        }
        flaky {
          ...Ranked
        }
        bounces {
          ...Ranked
          points
        }
        cost {
          overall {
            ...Cost
          }
          agents {
            ...Cost
          }
        }
      }
    }
  `,
  [SCORES, RANKED, COST],
);

export const HOT_SPOTS = graphql(`
  query HotSpots($key: String!, $range: String, $until: String, $repository: String) {
    budgetHotSpots(boardId: $key, range: $range, until: $until, repository: $repository) {
      hasBudgets
      total
      files {
        repository
        path
        lines
        budget
        cards
      }
    }
  }
`);

export const CARDS_BEHIND = graphql(`
  query CardsBehind(
    $key: String!
    $range: String
    $until: String
    $repository: String
    $figure: String!
    $name: String
    $on: String
    $after: String
  ) {
    dashboardCards(
      boardId: $key
      range: $range
      until: $until
      repository: $repository
      figure: $figure
      name: $name
      on: $on
      after: $after
    ) {
      total
      next
      cards {
        id
        title
        lane
        archived
        note
      }
    }
  }
`);

export type Dashboard = ResultOf<typeof DASHBOARD>['dashboard'];
export type HotSpots = ResultOf<typeof HOT_SPOTS>['budgetHotSpots'];
export type Scores = ResultOf<typeof SCORES>;
export type Cost = ResultOf<typeof COST>;

export interface Scope {
  key: string;
  range?: string;
  until?: string;
  repository?: string;
}
