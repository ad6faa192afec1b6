import type { Card } from '../../protocol/card.js';
import type { Casting } from '../../protocol/casting.js';
import type { Mask } from '../../protocol/secrets.js';
import type { Board } from '../boards/board.js';
import type { Lease } from './lease.js';
import type { TranscriptWriter } from './transcript.writer.js';

export interface StartedRun extends Casting {
  /** As it was when the run started. */
  card: Card;
  runId: string;
  token: string;
}

/** A run that has the card's worktree to itself. */
export interface LiveRun extends StartedRun {
  board: Board;
  lease: Lease;
  transcript: TranscriptWriter;
  /** Its agent's `PORT`, and its preview's. */
  port: number;
  /** Hides its token, and the board's secrets. */
  mask: Mask;
  /** Aborts when the run no longer holds the card, or the server stops. */
  over: AbortSignal;
}
