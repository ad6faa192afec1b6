import { denyOutsider } from '../actor.js';
import type { Refusal } from '../refusal.js';
import { refuse, type Command, type Decision, type Situation } from './command.js';

/** A step that only a person may take. */
export const forTeammates = (
  action: string,
  factsNeeded: Command['needs'],
  decide: (situation: Situation) => Decision<undefined> | Refusal,
): Command => ({
  needs: factsNeeded,
  decide(situation) {
    const outsider = denyOutsider(situation.actor);
    if (outsider) return refuse(action, outsider);
    const decision = decide(situation);
    return 'events' in decision ? decision : { events: [], answer: decision };
  },
});
