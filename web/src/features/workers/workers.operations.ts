import { graphql, type ResultOf } from '../../graphql/graphql';

export const WORKERS = graphql(`
  query Workers {
    isTeam
    workers {
      id
      name
      serves
      works
      state
      leads
      version
      labels
      agents
      executors
      capacity
      cardsHeld
      seenAt
      runs {
        id
        cardId
        holder
      }
      troubles {
        repository
        message
      }
    }
  }
`);

export type Worker = ResultOf<typeof WORKERS>['workers'][number];
