import type { Problem } from '../documents/problem.js';
import { hasNoWork, type Workflow } from '../workflow.js';
import { spelled, type LaneFile, type WorkflowFile } from './file.js';

/** Each lane's settings suit its place. */
export function checkLanes({ lanes }: WorkflowFile, workflow: Workflow): Problem[] {
  if (workflow.path.length < 2) {
    return [{ path: ['lanes'], message: 'needs at least 2 lanes that are not holding lanes' }];
  }
  return lanes.flatMap((given, index) => {
    const lane = workflow.lane(given.id);
    const problems: Problem[] = [];
    const forbid = (keys: (keyof LaneFile)[], why: string) => {
      const set = keys.filter((key) => [given[key] ?? []].flat().length > 0);
      problems.push(...set.map((key) => ({ path: ['lanes', index, key], message: why })));
    };
    const withGoalGate = (['entry', 'exit'] as const).filter((side) => given[side]?.map(spelled).includes('sub_cards'));
    forbid(withGoalGate, 'cannot hold sub_cards, which only a goal goes through, in every workflow');
    if (given.exit?.map(spelled).includes('wip')) forbid(['exit'], 'cannot hold wip, which is an entry gate');
    if (lane.specialists.slice(0, -1).some(({ writes }) => writes)) {
      forbid(['specialist'], 'has one that writes a section, which only the last may');
    }
    if (lane.personReviews && !(hasNoWork(lane) && workflow.buildLaneUpTo(lane) && !workflow.isLast(lane))) {
      forbid(['person_reviews'], 'needs a lane between the code and the last, with no specialist and no section');
    }
    if (lane.holding) {
      const gates = ['entry', 'exit', 'wip_limit', 'needs_approval', 'artifacts', 'skip_when_met'] as const;
      forbid([...gates], 'cannot be set on a holding lane. Remove it');
      forbid(
        ['moves'],
        'cannot be set on a holding lane, whose cards go where they were or back from there. Remove it',
      );
      if (lane.writes.length > 0) forbid(['specialist'], 'writes a section, which none may in a holding lane');
    }
    if (lane === workflow.first) {
      forbid(['entry', 'wip_limit', 'needs_approval'], 'cannot be set on the first lane, where cards are born');
    }
    if (workflow.isLast(lane)) {
      forbid(['exit'], 'cannot be set on the last lane, which cards do not leave');
      if (!lane.entry.includes('artifacts')) forbid(['artifacts'], "needs artifacts among the last lane's entry gates");
    }
    return problems;
  });
}
