import { closeCustody, needsToCloseCustody } from '../authorship.js';
import { liveRun, type Run } from '../card.js';
import { conflict, type Refusal } from '../refusal.js';
import { denyTaking, waitOfPerson } from './claim.command.js';
import { accept, refuse, type Command, type Situation } from './command.js';
import { endRun, newRun, restaff } from './staffing.js';

// An agent in a person's terminal holds its card by a claim that has a token of its own, and lasts as long as the terminal.

export function denyTerminalClaim(situation: Pick<Situation, 'card' | 'board' | 'actor' | 'now'>): Refusal | undefined {
  const holder = liveRun(situation.card, situation.now)?.holder;
  return holder ? conflict(`${holder.name} holds the card. Stop it first, or open a shell.`) : denyTaking(situation);
}

/** The agent does as the person says, who counts as an author for opening a terminal. So it counts as one too. */
export const claimForTerminal = (agent: string, tokenHash: string): Command => ({
  needs: needsToCloseCustody,
  decide(situation) {
    const { card, board, facts, actor } = situation;
    const refusal = denyTerminalClaim(situation);
    if (refusal) return refuse('claim', refusal);
    const queued = newRun(card, board.workflow.lane(card.lane), null);
    const holder = { id: queued.id, name: `${actor.name}'s ${agent}`, role: 'agent' } as const;
    const run: Run = { ...queued, state: 'running', holder, terminal: { waited: waitOfPerson(card) } };
    return accept(
      ...endRun(card, card.run?.state === 'queued' ? 'superseded' : 'lapsed'),
      { type: 'claimed', run, tokenHash },
      ...closeCustody(card, facts),
      { type: 'author_noted', id: holder.id },
    );
  },
});

/** The card goes on as it would have. */
export const releaseTerminal = (runId: string, ending: 'finished' | 'interrupted'): Command<undefined> => ({
  decide({ card, board }) {
    if (card.run?.id !== runId) return accept();
    return accept(...endRun(card, ending), ...(card.attention ? [] : restaff(card, board)));
  },
});
