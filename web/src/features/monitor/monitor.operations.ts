import { graphql, type ResultOf } from '../../graphql/graphql';

export const MONITOR = graphql(`
  query Monitor($key: String!) {
    monitor(boardId: $key) {
      live {
        card {
          ...Named
        }
        holder
        agent
        waitsForPerson
        trouble
        uncommitted {
          ...Paths
        }
        committed {
          ...Paths
        }
        planned {
          ...Paths
        }
      }
      overlaps {
        card {
          ...Named
        }
        other {
          ...Named
        }
        isOtherLive
        changed {
          ...Paths
        }
        planned {
          ...Paths
        }
      }
      delayed {
        card {
          ...Named
        }
        behind {
          cardId
          paths
        }
      }
      hasMore
    }
  }
  fragment Named on MonitoredCard {
    id
    title
    lane
    repository
  }
  fragment Paths on SomePaths {
    paths
    count
  }
`);

export type Monitor = ResultOf<typeof MONITOR>['monitor'];
