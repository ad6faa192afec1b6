export interface Watch {
  /** When it aborts, the command and all that it started are ended. */
  stop: AbortSignal;
  onOutput: (chunk: Buffer, stream: 'stdout' | 'stderr') => void;
}

/** Runs a command line, and gives its exit code, or null if a signal ended it. It throws if it cannot start one. */
type Shell = (command: string, watch: Watch) => Promise<number | null>;

/** A checkout, and a shell whose commands start in it. */
export interface Place {
  root: string;
  shell: Shell;
}
