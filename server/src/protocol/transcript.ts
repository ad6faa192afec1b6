/**
 * A run's transcript is an append-only list of these. Text arrives in pieces, so a reader joins neighbours of one
 * kind. A tool call appears again each time that it changes, and its last entry holds all that is known of it.
 */
export type TranscriptEntry =
  | { kind: 'prompt' | 'message' | 'thought' | 'notice'; text: string }
  | {
      kind: 'tool';
      text: string;
      callId: string;
      toolKind: string;
      status: string;
      output: string | null;
      edits?: FileEdit[];
    };

/** One file that a call changed. The counts are null if the agent did not say what it wrote. */
export type FileEdit = { path: string; added: number | null; removed: number | null };
