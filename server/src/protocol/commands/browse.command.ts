import { changeIn, whyNoChange, type Change } from '../facts.js';
import { conflict, unavailable, type Refusal } from '../refusal.js';
import { accept, refuse, type Command } from './command.js';
import { endRun, needs } from './staffing.js';
import { denyAllButRuns } from './talk.command.js';

/** Answers the change that the run may preview. */
export const mayBrowse: Command<Refusal | Change> = {
  needs: () => ({ work: true }),
  decide(situation) {
    const refusal = denyAllButRuns('browse', situation);
    if (refusal) return refuse('browsing', refusal);
    const change = changeIn(situation.facts);
    if (!change)
      return { events: [], answer: unavailable(`A preview is of a commit: ${whyNoChange(situation.facts)}`) };
    const { policy } = change;
    if (policy.usable && policy.preview) return { events: [], answer: change };
    const why = policy.usable ? "The base branch's .sluice/config.yaml has no `preview` command." : policy.why;
    return { events: [], answer: conflict(why) };
  },
};

const WAYS_ON = 'Then retry the card. To do without the preview, first add a screenshot with sluice card attach.';

/** It uses up no attempt, and a retry goes on with the run's session. */
export const stopForMachine = (runId: string, cause: string): Command<undefined> => ({
  decide({ card }) {
    if (card.run?.id !== runId) return accept();
    const message = `A fault of the machine keeps ${card.run.holder.name} from the preview: ${cause}\n${WAYS_ON}`;
    return accept(...endRun(card, 'machine_fault', message), needs('run_failed', message));
  },
});
