import { union } from 'es-toolkit';
import type { Settings } from '../settings/settings.js';
import { Workflow, type Lane } from '../workflow.js';

/** The workflow as a board's setting makes it: no lane where code is written is entered without an approved plan. */
export function withPlanApproval(workflow: Workflow, { plan_approval }: Settings): Workflow {
  if (!plan_approval) return workflow;
  const guarded = (lane: Lane): Lane =>
    lane.builds && lane !== workflow.first ? { ...lane, entry: union(['plan_approval'], lane.entry) } : lane;
  return new Workflow(workflow.id, workflow.lanes.map(guarded), workflow);
}
