import { gatesBetween } from '../gates/gates.js';
import type { Refusal } from '../refusal.js';
import type { Lane, Workflow } from '../workflow.js';

// The shapes in which every interface shows a workflow.

export type WorkflowView = ReturnType<typeof viewOfWorkflow>;

export const viewOfWorkflow = (workflow: Workflow, yaml: string) => ({
  id: workflow.id,
  name: workflow.name,
  description: workflow.description,
  lanes: workflow.lanes.map((lane) => ({
    id: lane.id,
    name: lane.name,
    holding: lane.holding,
    entry: lane.entry,
    exit: lane.exit,
    specialists: lane.specialists.map(({ id }) => id),
    writes: lane.writes,
    builds: lane.builds,
    wipLimit: lane.wipLimit,
    moves: workflow.lanes.filter(({ id }) => lane.moves.includes(id)).map((to) => viewOfMove(workflow, lane, to)),
  })),
  sections: [...workflow.sections.values()].map(({ name, description, schema }) => ({ name, description, schema })),
  yaml,
});

function viewOfMove(workflow: Workflow, from: Lane, to: Lane) {
  const isForward = workflow.onward(from).includes(to);
  const direction = isForward ? 'forward' : to.holding ? 'hold' : 'back';
  return { to: to.id, direction, gates: isForward ? gatesBetween(from, to) : [] };
}

/** Each line of a refusal, with its place if it names one. */
export const problemsIn = ({ message }: Refusal) =>
  message.split('\n').map((whole) => {
    const [, file = null, line, column, rest = whole] = /^(.*?):(\d+):(\d+): (.*)$/.exec(whole) ?? [];
    return { file, line: line ? Number(line) : null, column: column ? Number(column) : null, message: rest };
  });
