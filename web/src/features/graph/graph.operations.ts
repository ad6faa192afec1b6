import { graphql, type ResultOf } from '../../graphql/graphql';

export const CARD_GRAPH = graphql(`
  query CardGraph($cardId: String!, $yaml: String) {
    graph: cardGraph(cardId: $cardId, yaml: $yaml) {
      cardId
      parent
      isGoal
      dependsOn
      nodes {
        id
        title
        lane
        repository
        state
        note
        dependsOn
        isOutside
      }
      parts {
        id
        repository
        branch
        base
      }
      hasMore
      proposal {
        id
        by
      }
      problem
      draft
      canSplit
      canAskForPlan
      canLand
      landsFor
    }
  }
`);

export type Graph = ResultOf<typeof CARD_GRAPH>['graph'];
export type GraphNode = Graph['nodes'][number];

const OUTCOME = graphql(`
  fragment Outcome on CardResult {
    __typename
    ... on Refusal {
      message
    }
  }
`);

export const CHANGE_DEPENDENCIES = graphql(
  `
    mutation ChangeDependencies($cardId: String!, $add: [String!], $remove: [String!]) {
      result: changeDependencies(cardId: $cardId, add: $add, remove: $remove) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const SPLIT_CARD = graphql(
  `
    mutation SplitCard($cardId: String!, $yaml: String!, $land: Boolean) {
      result: splitCard(cardId: $cardId, yaml: $yaml, land: $land) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const CONFIRM_SPLIT = graphql(
  `
    mutation ConfirmSplit($cardId: String!, $proposalId: Int!, $yaml: String, $land: Boolean) {
      result: confirmSplit(cardId: $cardId, proposalId: $proposalId, yaml: $yaml, land: $land) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const REJECT_SPLIT = graphql(
  `
    mutation RejectSplit($cardId: String!, $proposalId: Int!, $note: String!) {
      result: rejectSplit(cardId: $cardId, proposalId: $proposalId, note: $note) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const REPLAN_GOAL = graphql(
  `
    mutation ReplanGoal($cardId: String!, $note: String) {
      result: replanGoal(cardId: $cardId, note: $note) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const LAND_GOAL = graphql(
  `
    mutation LandGoal($cardId: String!) {
      result: landCard(cardId: $cardId) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const CANCEL_LANDING = graphql(
  `
    mutation CancelLanding($cardId: String!) {
      result: cancelDelivery(cardId: $cardId) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);
