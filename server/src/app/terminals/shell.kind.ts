import { Injectable } from '@nestjs/common';
import { TerminalKinds, type OpeningOnCard, type Plan } from './terminal.kinds.js';

/** A service's account often has a `SHELL` that is none. */
const INTERACTIVE = /\/(bash|zsh|fish)$/;

/** `PS1` itself would be dropped by the script that starts the shell in a sandbox. */
const SET_PROMPT = String.raw`PS1='\W \$ '; unset PROMPT_COMMAND`;

/** A shell in a card's worktree. It gets none of the board's secrets, which no person may read. */
@Injectable()
export class ShellKind {
  constructor(kinds: TerminalKinds) {
    kinds.set('shell', { onCard: (opening) => Promise.resolve(planOf(opening)) });
  }
}

function planOf({ board, card, worktree }: OpeningOnCard): Plan {
  const { SHELL = '' } = process.env;
  // Elsewhere the user's settings are out of sight, and there is no home to keep a history in.
  const shell =
    board.executor === 'host'
      ? { command: INTERACTIVE.test(SHELL) ? SHELL : 'bash', args: [], env: {} }
      : { command: 'bash', args: ['--norc'], env: { PROMPT_COMMAND: SET_PROMPT, HISTFILE: '' } };
  return {
    title: 'Shell',
    executor: board.repository.work.executorFor(card.id, 'person'),
    launch: { ...shell, cwd: worktree.path },
  };
}
