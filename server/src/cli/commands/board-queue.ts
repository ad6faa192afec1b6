import type { QueueView } from '../../app/delivery/queue.reader.js';
import { query } from '../client.js';
import { output, table } from '../output.js';

const STATES = ['queued', 'published', 'ready', 'landed'] as const;

const QUEUE = `query ($key: String!) {
  result: mergeQueue(boardId: $key) { ${STATES.map((state) => `${state} { ...List }`).join(' ')} }
}
fragment List on QueueList {
  hasMore
  cards {
    id title step activity provenCommit order { goal by at wait } landing { commit method by at unproven }
    pullRequest { number url state }
  }
}`;

export async function showQueue(key: string): Promise<void> {
  const queue = await query<QueueView>(QUEUE, { key });
  const rows = STATES.flatMap((state) =>
    queue[state].cards.map(({ id, title, step, activity }) => [id, step ?? state, `${title} · ${activity ?? ''}`]),
  );
  const empty = 'No card is ready to land. One is, once it is in Done.';
  output.result(queue, rows.length > 0 ? table(rows) : empty);
  for (const state of STATES.filter((one) => one !== 'landed' && queue[one].hasMore))
    output.note(`More cards are ${state} than are shown.`);
}
