import { isTeammate } from '../actor.js';
import { forbidden, type Refusal } from '../refusal.js';
import { refuse, type Command, type Decision, type Situation } from './command.js';

/** A step that only a person may take. */
export const forTeammates = (
  action: string,
  factsNeeded: Command['needs'],
  decide: (situation: Situation) => Decision<undefined> | Refusal,
): Command => ({
  needs: factsNeeded,
  decide(situation) {
    if (!isTeammate(situation.actor)) return refuse(action, forbidden('Only an admin or a member may do this.'));
    const decision = decide(situation);
    return 'events' in decision ? decision : { events: [], answer: decision };
  },
});
