import { graphql, type ResultOf } from '../../graphql/graphql';

const ENTRY = graphql(`
  fragment Entry on TranscriptEntry {
    seq
    kind
    text
    callId
    toolKind
    status
    output
  }
`);

export const TRANSCRIPT = graphql(
  `
    query Transcript($runId: String!, $before: Int) {
      transcript(runId: $runId, before: $before) {
        ...Entry
      }
    }
  `,
  [ENTRY],
);

export const TRANSCRIPT_GREW = graphql(
  `
    subscription TranscriptGrew($runId: String!) {
      transcriptGrew(runId: $runId) {
        ...Entry
      }
    }
  `,
  [ENTRY],
);

export type Entry = ResultOf<typeof ENTRY>;
