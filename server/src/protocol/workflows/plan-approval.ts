import { union } from 'es-toolkit';
import { invalid } from '../refusal.js';
import type { Settings } from '../settings/settings.js';
import { Workflow, type Lane } from '../workflow.js';

/** The workflow as a board's setting makes it: no lane where code is written is entered without an approved plan. */
export function withPlanApproval(workflow: Workflow, { plan_approval }: Settings): Workflow {
  if (!plan_approval) return workflow;
  const guarded = (lane: Lane): Lane =>
    lane.builds && lane !== workflow.first ? { ...lane, entry: union(['plan_approval'], lane.entry) } : lane;
  return new Workflow(workflow.id, workflow.lanes.map(guarded), workflow);
}

/** The setting must not promise what no gate can keep. */
export const denyUnguardable = ({ first }: Workflow, { plan_approval }: Settings) =>
  plan_approval && first.builds
    ? invalid(
        `plan_approval cannot guard ${first.name}, where cards are born and code is written. Put a lane before it, or turn the setting off.`,
      )
    : undefined;
