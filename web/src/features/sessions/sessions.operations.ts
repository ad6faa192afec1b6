import { graphql, type ResultOf, type VariablesOf } from '../../graphql/graphql';
import { REFUSED } from '../../graphql/send';

export const LISTED = graphql(`
  fragment Listed on AgentSession {
    key
    agent
    cwd
    title
    branch
    machine
    state
    detail
    updatedAt
    isMine
    owner
    sharedWith
    cardId
  }
`);

export const SESSIONS = graphql(
  `
    query Sessions($filter: SessionFilter, $cursor: String) {
      agentSessions(filter: $filter, cursor: $cursor, first: 50) {
        sessions {
          ...Listed
        }
        nextCursor
        total
        states {
          name
          count
        }
        agents {
          name
          count
        }
        tools {
          id
          name
          isVerified
        }
        projects {
          name
          count
        }
      }
      sessionDiscovery {
        tools {
          id
          name
          isInstalled
          isVerified
          sessions
          skipped
          problem
        }
        isLooking
        problem
      }
    }
  `,
  [LISTED],
);

export const LIVE_RUNS = graphql(`
  query LiveRuns {
    liveRuns {
      id
      boardId
      cardId
      title
      specialist
      agent
      isWaiting
    }
  }
`);

export const SESSIONS_CHANGED = graphql(`
  subscription SessionsChanged {
    agentSessionsChanged
  }
`);

export const SESSION = graphql(
  `
    query Session($key: String!) {
      agentSession(key: $key) {
        ...Listed
        id
        firstPrompt
        startedAt
        isLocal
        resumeCommand
      }
    }
  `,
  [LISTED],
);

export const SHARE_SESSION = graphql(
  `
    mutation ShareSession($key: String!, $boardId: String) {
      result: shareAgentSession(key: $key, boardId: $boardId) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const DISMISS_SESSION = graphql(
  `
    mutation DismissSession($key: String!) {
      result: dismissAgentSession(key: $key) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export const FORGET_SESSION = graphql(
  `
    mutation ForgetSession($key: String!) {
      result: forgetAgentSession(key: $key) {
        __typename
        ...Refused
      }
    }
  `,
  [REFUSED],
);

export type Filter = NonNullable<VariablesOf<typeof SESSIONS>['filter']>;
export type Found = ResultOf<typeof SESSIONS>['agentSessions'];
export type Listed = ResultOf<typeof LISTED>;
export type Session = ResultOf<typeof SESSION>['agentSession'];
export type Discovery = NonNullable<ResultOf<typeof SESSIONS>['sessionDiscovery']>;
export type LiveRun = ResultOf<typeof LIVE_RUNS>['liveRuns'][number];
