import { graphql, type ResultOf, type VariablesOf } from '../../graphql/graphql';

const WORKFLOW = graphql(`
  fragment Drawn on Workflow {
    id
    name
    yaml
    lanes {
      id
      name
      holding
      specialists
      writes
      builds
      wipLimit
      moves {
        to
        direction
        gates
      }
    }
  }
`);

export const BOARD_WORKFLOW = graphql(
  `
    query BoardWorkflow($key: String!) {
      boardWorkflow(key: $key) {
        revision
        origin
        trouble
        cardsLeft
        workflow {
          ...Drawn
        }
      }
      workflows {
        id
        name
        yaml
      }
    }
  `,
  [WORKFLOW],
);

export const CHECK_WORKFLOW = graphql(
  `
    query CheckWorkflow(
      $key: String!
      $workflow: String
      $workflowYaml: String
      $fromRepository: Boolean
      $lanes: [LaneChoice!]
    ) {
      checkWorkflow(
        key: $key
        workflow: $workflow
        workflowYaml: $workflowYaml
        fromRepository: $fromRepository
        lanes: $lanes
      ) {
        notes
        problems {
          file
          line
          column
          message
        }
        workflow {
          ...Drawn
        }
        effect {
          runsEnded
          reopened
          deliveriesCancelled
          relocations {
            from
            to
            why
            cards
            archived
          }
        }
      }
    }
  `,
  [WORKFLOW],
);

export const CHANGE_WORKFLOW = graphql(`
  mutation ChangeWorkflow(
    $key: String!
    $revision: Int!
    $workflow: String
    $workflowYaml: String
    $fromRepository: Boolean
    $lanes: [LaneChoice!]
  ) {
    result: changeWorkflow(
      key: $key
      revision: $revision
      workflow: $workflow
      workflowYaml: $workflowYaml
      fromRepository: $fromRepository
      lanes: $lanes
    ) {
      __typename
      ... on Refusal {
        message
      }
    }
  }
`);

export type Workflow = ResultOf<typeof WORKFLOW>;
export type Lane = Workflow['lanes'][number];
export type Saved = ResultOf<typeof BOARD_WORKFLOW>['boardWorkflow'];
export type Shipped = ResultOf<typeof BOARD_WORKFLOW>['workflows'];
export type Check = ResultOf<typeof CHECK_WORKFLOW>['checkWorkflow'];
export type Proposal = Omit<VariablesOf<typeof CHECK_WORKFLOW>, 'key' | 'lanes'>;

export const CONVERT_KANDEV = graphql(`
  query ConvertKandev($key: String!, $text: String!, $fileName: String!, $pick: String) {
    convertKandev(key: $key, text: $text, fileName: $fileName, pick: $pick) {
      names
      yaml
      losses {
        step
        what
        instead
      }
    }
  }
`);
