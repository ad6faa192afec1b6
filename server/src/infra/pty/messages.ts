import type { Piece } from '../../protocol/terminals/backlog.js';
import type { Frame, Size } from '../../protocol/terminals/terminal.js';
import type { Launch } from '../executors/contained-process.js';

/** The first thing that a keeper is told. */
export interface Order extends Size {
  launch: Pick<Launch, 'command' | 'args' | 'cwd' | 'env'>;
  /** What the program and its descendants carry. */
  tag: string;
  /** If the command is an engine's client, the arguments with which it removes the container. */
  removal?: readonly string[];
}

export type Request = { after: number | null } | { keys: string } | { size: Size };

/** What is left of a terminal once its keeper has gone. */
export interface Remains {
  exitCode: number;
  whole: Frame;
  pieces: Piece[];
}

export type Report = { isStarted: true } | { id: number; answer: Frame | boolean } | { remains: Remains };
