import { invalid, type Refusal } from '../refusal.js';

export const TERMINAL_LIMITS = {
  /** On one node. A finished terminal counts until it is closed. */
  forEachPerson: 12,
  forEachNode: 48,
  unattendedHours: 12,
  scrollbackLines: 10_000,
  cols: 500,
  rows: 200,
  /** In one call, and waiting for the program to read them. */
  keysAtOnce: 64 * 1024,
  bytesUnread: 4 * 1024 * 1024,
};

/** What history calls each kind. */
export const TERMINAL_KINDS = {
  shell: 'a shell',
  agent: "an agent's own interface",
  preview: 'the preview',
  resume: 'a session',
};

export type TerminalKind = keyof typeof TERMINAL_KINDS;

export interface Size {
  cols: number;
  rows: number;
}

export interface Ending {
  /** As a shell gives it. Null if Sluice ended the program. */
  exitCode: number | null;
  message: string;
}

/** A stretch of output, at one size. */
export interface Frame extends Size {
  data: string;
  /** It draws the screen and the scrollback from nothing, and replaces what the reader has. */
  isWhole: boolean;
  /** What to ask for the frame that follows. */
  position: number;
}

export function denySize({ cols, rows }: Size): Refusal | undefined {
  const { cols: maxCols, rows: maxRows } = TERMINAL_LIMITS;
  if (cols >= 2 && cols <= maxCols && rows >= 1 && rows <= maxRows) return undefined;
  return invalid(`A terminal has 2 to ${maxCols} columns and 1 to ${maxRows} rows, not ${cols} by ${rows}.`);
}

export function denyKeys({ length }: string): Refusal | undefined {
  const { keysAtOnce } = TERMINAL_LIMITS;
  return length > keysAtOnce ? invalid(`Send at most ${keysAtOnce} characters at once, not ${length}.`) : undefined;
}

/** Cuts input into what one call takes, and never through a surrogate pair. */
export function firstKeys(waiting: string): string {
  return waiting.slice(0, TERMINAL_LIMITS.keysAtOnce).replace(/[\ud800-\udbff]$/, '') || waiting;
}
