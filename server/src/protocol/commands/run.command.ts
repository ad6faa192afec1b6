import type { Question } from '../card.js';
import { clip } from '../text.js';
import { needsToHold, noteHolder } from './claim.command.js';
import { accept, type Command } from './command.js';
import { endRun, MAX_RESTARTS, needs, staff } from './staffing.js';

// What a worker tells the door about its runs. Each names the run, so that a late word from an old one does nothing.

export const startRun = (runId: string, tokenHash: string): Command<'started' | 'full' | 'gone'> => ({
  needs: (card, board) => ({ ...needsToHold(card, board), slots: true }),
  decide(situation) {
    const { card, board, facts } = situation;
    if (card.run?.id !== runId || card.run.state !== 'queued') return { events: [], answer: 'gone' };
    if ((facts.slotsTaken ?? Infinity) >= board.maxRuns) return { events: [], answer: 'full' };
    return {
      events: [{ type: 'run_started', runId, holder: card.run.holder, tokenHash }, ...noteHolder(situation, runId)],
      answer: 'started',
    };
  },
});

export const failRun = (runId: string, ending: 'crashed' | 'failed_to_start', cause: string): Command<undefined> => ({
  decide({ card }) {
    if (card.run?.id !== runId) return accept();
    const what = ending === 'crashed' ? 'stopped unexpectedly' : 'could not start';
    const message = clip(`${card.run.holder.name} ${what}: ${cause}`, 4000);
    return accept(...endRun(card, ending, message), needs('run_failed', message));
  },
});

/** The server stopped under a run. A new one carries on in the same worktree. */
export const interruptRun = (runId: string): Command<undefined> => ({
  decide({ card, board }) {
    if (card.run?.id !== runId) return accept();
    const next =
      card.restarts < MAX_RESTARTS
        ? staff(card, board, board.workflow.lane(card.lane))
        : [needs('cap', `The server has stopped under this card's run ${card.restarts + 1} times.`)];
    return accept(...endRun(card, 'interrupted', 'The server stopped.'), ...next);
  },
});

/** Puts a run's permission request on the card. Answers the question's id, or null if the run has ended. */
export const askPermission = (runId: string, text: string): Command<Question['id'] | null> => ({
  decide({ card }) {
    if (card.run?.id !== runId) return { events: [], answer: null };
    const question = { id: card.version + 1, kind: 'permission', text, answer: null } as const;
    return { events: [{ type: 'asked', question }], answer: question.id };
  },
});

/** The agent no longer wants an answer. */
export const withdrawQuestion = (questionId: number): Command<undefined> => ({
  decide: ({ card }) => (card.run?.question?.id === questionId ? accept({ type: 'question_closed' }) : accept()),
});
