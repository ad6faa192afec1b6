import { graphql, type ResultOf } from '../../graphql/graphql';
import type { Answer } from '../../graphql/request';
import { GATE } from '../move/move.operations';

/** Names the diff on the screen, in every request about it. */
export interface Shown {
  cardId: string;
  commit: string;
  since: string | null;
}

export const NEWEST = graphql(
  `
    query Newest($cardId: String!) {
      changes(cardId: $cardId) {
        commit
        base
      }
      card(cardId: $cardId) {
        id
        boardId
        title
        lane
        provenCommit
        goals
        order {
          isPushing
        }
        landing {
          commit
          unproven
        }
        gates {
          ...Finding
        }
      }
    }
  `,
  [GATE],
);

export const CARD_NEWS = graphql(`
  subscription CardNews($key: String!) {
    cardChanged(boardId: $key) {
      card {
        id
      }
    }
  }
`);

export const CHANGES = graphql(`
  query Changes($cardId: String!, $commit: String!, $since: String) {
    changes(cardId: $cardId, commit: $commit, since: $since) {
      base
      fileCount
      added
      deleted
      files {
        path
        oldPath
        status
        kind
        oldMode
        newMode
        added
        deleted
        outsidePlan
        reason
      }
    }
  }
`);

export const PATCHES = graphql(`
  query Patches($cardId: String!, $commit: String!, $since: String, $paths: [String!]!) {
    patches(cardId: $cardId, commit: $commit, since: $since, paths: $paths) {
      path
      leftOut
      length
      hunks {
        oldStart
        oldLines
        newStart
        newLines
        text
      }
    }
  }
`);

export const FILE_LINES = graphql(`
  query FileLines($cardId: String!, $commit: String!, $since: String, $path: String!, $from: Int!, $count: Int!) {
    fileLines(cardId: $cardId, commit: $commit, since: $since, path: $path, from: $from, count: $count)
  }
`);

export const REVIEW_STATE = graphql(`
  query ReviewState($cardId: String!, $commit: String!, $since: String) {
    reviewState(cardId: $cardId, commit: $commit, since: $since) {
      ticked
      sendsTo
      looks {
        commit
        at
      }
      remarks {
        id
        kind
        label
        by
        at
        commit
        text
        quote
        path
        side
        line
        isPlaced
        outdated
      }
    }
  }
`);

const OUTCOME = graphql(`
  fragment Outcome on SavedResult {
    __typename
    ... on Refusal {
      message
    }
  }
`);

export const NOTE_LOOK = graphql(
  `
    mutation NoteLook($cardId: String!, $commit: String!) {
      result: noteLook(cardId: $cardId, commit: $commit) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const TICK_FILE = graphql(
  `
    mutation TickFile($cardId: String!, $commit: String!, $since: String, $path: String!, $ticked: Boolean!) {
      result: tickFile(cardId: $cardId, commit: $commit, since: $since, path: $path, ticked: $ticked) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const SAVE_DRAFT = graphql(
  `
    mutation SaveDraft(
      $cardId: String!
      $commit: String!
      $since: String
      $id: String!
      $path: String!
      $side: String!
      $line: Int!
      $text: String!
    ) {
      result: saveDraft(
        cardId: $cardId
        commit: $commit
        since: $since
        id: $id
        path: $path
        side: $side
        line: $line
        text: $text
      ) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const DISCARD_DRAFT = graphql(
  `
    mutation DiscardDraft($cardId: String!, $id: String!) {
      result: discardDraft(cardId: $cardId, id: $id) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

export const SEND_BACK = graphql(
  `
    mutation SendBack($cardId: String!, $commit: String!, $id: String!, $note: String!, $from: String!) {
      result: sendBack(cardId: $cardId, commit: $commit, id: $id, note: $note, from: $from) {
        ...Outcome
      }
    }
  `,
  [OUTCOME],
);

/** Why it was not saved, or undefined if it was. */
export function whyNotSaved({ data, problem }: Answer<{ result: ResultOf<typeof OUTCOME> }>): string | undefined {
  if (problem) return problem.message;
  return data.result.__typename === 'Refusal' ? data.result.message : undefined;
}

export type Card = ResultOf<typeof NEWEST>['card'];
export type Revision = NonNullable<ResultOf<typeof NEWEST>['changes']>;
export type Changes = NonNullable<ResultOf<typeof CHANGES>['changes']>;
export type ChangedFile = Changes['files'][number];
export type Patch = ResultOf<typeof PATCHES>['patches'][number];
export type Hunk = Patch['hunks'][number];
export type ReviewState = ResultOf<typeof REVIEW_STATE>['reviewState'];
export type Remark = ReviewState['remarks'][number];
