import type { Role } from '../../../infra/config/role.js';

// What the two ends say to each other, a line at a time, over ssh's standard input and output.

/** The first line in. */
export interface Briefing {
  role: Role;
  /** The data folder, which may be given from the far user's home. */
  home: string;
  /** Without `SLUICE_`. They hold the team's key and passwords. */
  settings: Record<string, string | undefined>;
  ports: number[];
  /** The process of the last connection, which may not know yet that it is cut off. */
  formerPid?: number;
}

/** Each further line in. */
export type Word = 'beat' | 'drain' | 'stop';

export const BEAT_MS = 5_000;

export interface Report {
  pid?: number;
  joined?: { value: object; text: string };
  failed?: string;
}

/** It comes before each report, since a shell's start-up files may print too. */
export const REPORT_MARK = 'sluice-report ';
