import type { Question } from '../card.js';
import { accept, type Command } from './command.js';

// What a worker tells the door about a live run. Each names the run, so that a late word from an old one does nothing.

/** Keeps the agent's session, so that a later run can go on with it. */
export const noteSession = (runId: string, id: string, resumed: boolean): Command<undefined> => ({
  decide: ({ card: { run } }) =>
    run?.id === runId && run.agent ? accept({ type: 'session_opened', agent: run.agent, id, resumed }) : accept(),
});

/** Puts a run's permission request on the card. Answers the question's id, or null if none can be asked. */
export const askPermission = (runId: string, text: string): Command<Question['id'] | null> => ({
  decide({ card }) {
    // It would take the place of the run's own question, or of the answer that it has yet to hear.
    if (card.run?.id !== runId || card.run.question?.kind === 'question') return { events: [], answer: null };
    const question = { id: card.version + 1, kind: 'permission', text, answer: null } as const;
    return { events: [{ type: 'asked', question }], answer: question.id };
  },
});

/** The agent no longer wants an answer. */
export const withdrawQuestion = (questionId: number): Command<undefined> => ({
  decide: ({ card }) => (card.run?.question?.id === questionId ? accept({ type: 'question_closed' }) : accept()),
});
