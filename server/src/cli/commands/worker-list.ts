import type { Command } from 'commander';
import type { NodeView } from '../../app/operations/fleet.js';
import { oneLine } from '../../protocol/text.js';
import { query } from '../client.js';
import { localTime } from '../local-time.js';
import { output, table } from '../output.js';

const WORKERS = `{ result: workers {
  id name serves works state leads version labels agents executors capacity runs { id cardId holder } cardsHeld
  troubles { repository message } startedAt seenAt
} }`;

const HEADING = ['NAME', 'ID', 'ROLE', 'STATE', 'RUNS', 'CARDS', 'LABELS', 'AGENTS', 'EXECUTORS', 'VERSION', 'SEEN'];

export function addWorkerList(worker: Command): void {
  worker.command('list').description("list the team's servers and workers, and what each is doing").action(list);
}

async function list(): Promise<void> {
  const nodes = await query<NodeView[]>(WORKERS);
  const troubles = nodes.flatMap(({ name, troubles }) =>
    troubles.map(({ repository, message }) => oneLine(`${name} takes no cards of ${repository}: ${message}`)),
  );
  output.result(nodes, [table([HEADING, ...nodes.map(rowOf)]), ...troubles].join('\n\n'));
  if (!nodes.some(({ works, state }) => works && state === 'up'))
    output.note('No worker is up, so no agent or check runs. Start one with: sluice worker');
}

function rowOf(node: NodeView): string[] {
  const { name, id, serves, works, state, leads, runs, capacity, cardsHeld, labels, agents, executors } = node;
  return [
    ...[name, id, serves ? (works ? 'both' : 'server') : 'worker', leads ? `${state}, leads` : state],
    ...(works ? [`${runs.length}/${capacity}`, String(cardsHeld)] : ['', '']),
    ...[labels, agents, executors].map((words) => words.join(',')),
    ...[node.version, localTime(node.seenAt)],
  ];
}
