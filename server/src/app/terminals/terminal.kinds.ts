import { Injectable } from '@nestjs/common';
import type { Launch } from '../../infra/executors/contained-process.js';
import type { Executor } from '../../infra/executors/executor.js';
import type { Worktree } from '../../infra/git/worktree.js';
import type { Actor } from '../../protocol/actor.js';
import type { Card } from '../../protocol/card.js';
import type { Refusal } from '../../protocol/refusal.js';
import type { Size, TerminalKind } from '../../protocol/terminals/terminal.js';
import type { Board } from '../boards/board.js';

export interface TerminalRequest extends Size {
  kind: TerminalKind;
  cardId?: string | null;
  /** For the kinds that take them. */
  agent?: string | null;
  sessionKey?: string | null;
}

export interface Opening {
  actor: Actor;
  request: TerminalRequest;
  /** Aborts when the terminal is over, or has failed to open. */
  over: AbortSignal;
  /** `why` is a sentence, for the person and for the history. */
  end: (why: string) => Promise<void>;
}

/** The person has the permission and counts as an author, and the worktree stays until the terminal ends. */
export interface OpeningOnCard extends Opening {
  board: Board;
  card: Card;
  worktree: Worktree;
}

export interface Plan {
  /** For its tab. */
  title: string;
  executor: Executor;
  /** Its `env` goes over the allow-listed one, and over a `SLUICE_TOKEN` that is of no use. */
  launch: Launch;
  /** More of the server's variables that it may see. */
  passEnv?: readonly string[];
  /** Called once, when its processes are gone and its work is saved, or it did not start. It must not wait for the worktree. */
  afterwards?: () => Promise<unknown>;
}

/** A kind with no card decides for itself who may open it, and runs on the node that was asked. */
export type Kind =
  | {
      /** Asked first, so that a person who is refused does not count as an author. */
      deny?: (actor: Actor, cardId: string, request: TerminalRequest) => Promise<Refusal | undefined>;
      onCard: (opening: OpeningOnCard) => Promise<Plan | Refusal>;
    }
  | { withoutCard: (opening: Opening) => Promise<Plan | Refusal> };

/** Each kind of terminal adds itself here as its service is made. */
@Injectable()
export class TerminalKinds extends Map<TerminalKind, Kind> {}
