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

export const DRAIN_WORKER = graphql(`
  mutation DrainWorker($id: String!) {
    result: drainWorker(id: $id) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export const REMOVE_WORKER = graphql(`
  mutation RemoveWorker($id: String!) {
    result: removeWorker(id: $id) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);
