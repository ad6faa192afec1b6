import { graphql, type ResultOf } from '../../graphql/graphql';

export const TRANSCRIPT = graphql(`
  query Transcript($runId: String!, $before: Int, $after: Int) {
    transcript(runId: $runId, before: $before, after: $after) {
      seq
      kind
      text
      callId
      toolKind
      status
      output
      edits {
        path
        added
        removed
      }
    }
  }
`);

/** Only the numbers: the page then asks for what it can show, and a flood of output never reaches the tab. */
export const TRANSCRIPT_GREW = graphql(`
  subscription TranscriptGrew($runId: String!) {
    transcriptGrew(runId: $runId) {
      seq
    }
  }
`);

export const BOARD_STIRRED = graphql(`
  subscription BoardStirred($key: String!) {
    cardChanged(boardId: $key) {
      card {
        id
      }
    }
  }
`);

export type Entry = ResultOf<typeof TRANSCRIPT>['transcript'][number];
