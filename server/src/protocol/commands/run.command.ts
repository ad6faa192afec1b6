import { needsTipToHold, takeCustody } from '../authorship.js';
import { wantsSlot, type Card, type Question, type Run } from '../card.js';
import type { CardEvent } from '../events.js';
import { clip } from '../text.js';
import { accept, type Command } from './command.js';
import { endRun, MAX_RESTARTS, needs, restaff } from './staffing.js';

// What a worker tells the door about its runs. Each names the run, so that a late word from an old one does nothing.

/** Gives a free slot to a run that wants one. `started` means that its agent is now to be launched. */
export const giveSlot = (runId: string, tokenHash: string): Command<'started' | 'full' | 'done'> => ({
  needs: (card, board) => ({ tip: card.run?.state === 'queued' && needsTipToHold(card, board, 'run'), slots: true }),
  decide(situation) {
    const { card, board, facts } = situation;
    const { run } = card;
    const done = (...events: CardEvent[]) => ({ events, answer: 'done' }) as const;
    if (run?.id !== runId || !wantsSlot(run)) return done();
    if (!run.parked && board.manual) return done(...endRun(card, 'stopped', 'The board was made manual.'));
    if ((facts.slotsTaken ?? Infinity) >= board.maxRuns) return { events: [], answer: 'full' };
    if (run.parked) return done({ type: 'run_resumed' });

    const custody = takeCustody(situation, 'run', runId);
    if (!custody) return done(...fail(card, run, 'failed_to_start', "git cannot read the card's branch."));
    return { events: [{ type: 'run_started', runId, holder: run.holder, tokenHash }, ...custody], answer: 'started' };
  },
});

type Failure = 'crashed' | 'failed_to_start';

export const failRun = (runId: string, ending: Failure, cause: string): Command<undefined> => ({
  decide: ({ card }) => (card.run?.id === runId ? accept(...fail(card, card.run, ending, cause)) : accept()),
});

function fail(card: Card, run: Run, ending: Failure, cause: string): CardEvent[] {
  const what = ending === 'crashed' ? 'stopped unexpectedly' : 'could not start';
  const message = clip(`${run.holder.name} ${what}: ${cause}`, 4000);
  return [...endRun(card, ending, message), needs('run_failed', message)];
}

/** The server stopped under a run. A new one carries on in the same worktree. */
export const interruptRun = (runId: string): Command<undefined> => ({
  decide({ card, board }) {
    if (card.run?.id !== runId) return accept();
    const next =
      card.restarts < MAX_RESTARTS
        ? restaff(card, board)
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
