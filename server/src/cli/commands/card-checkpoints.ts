import type { WholeCardView } from '../../app/cards/card.reader.js';
import type { CheckpointView } from '../../app/worktrees/checkpoints.js';
import { short } from '../../protocol/text.js';
import { mutate, query } from '../client.js';
import { localTime } from '../local-time.js';
import { output, table } from '../output.js';
import { CARD_RESULT } from './card-changes.js';
import { noteRemoval } from './card-removals.js';

function occasionOf(why: string, runId: string | null): string {
  if (why === 'stray') return 'left on a former worker';
  if (why === 'adoption') return 'as it was adopted';
  if (why === 'edit') return 'before or after an edit';
  return runId ? `after a turn of ${runId}` : `before a ${why}`;
}

export async function showCheckpoints(id: string): Promise<void> {
  const checkpoints = await query<CheckpointView[]>(
    'query ($id: String!) { result: checkpoints(cardId: $id) { number runId at commit ref why uncommitted omitted } }',
    { id },
  );
  const rows = checkpoints.map(({ number, at, runId, why, commit, uncommitted, ref }) => [
    ...[String(number), localTime(at), occasionOf(why, runId)],
    ...[short(commit), String(uncommitted), ref],
  ]);
  const gaps = checkpoints.flatMap(({ number, omitted }) => omitted.map((gap) => `Checkpoint ${number} lacks ${gap}.`));
  const text = [table([['N', 'TIME', 'TAKEN', 'COMMIT', 'UNCOMMITTED', 'REF'], ...rows]), ...gaps].join('\n');
  output.result(
    checkpoints,
    rows.length > 0 ? text : "No checkpoints yet. One is taken after each of an agent's turns.",
  );
  await noteRemoval(id, 'checkpoints');
}

export async function rollBackCard(id: string, checkpoint: number): Promise<void> {
  const card = await mutate<WholeCardView>(
    `mutation ($id: String!, $checkpoint: Int!) {
      result: rollBackCard(cardId: $id, checkpoint: $checkpoint) ${CARD_RESULT}
    }`,
    { id, checkpoint },
  );
  const told = card.history.findLast(({ type }) => type === 'rolled_back')?.text ?? 'Rolled back.';
  const next = card.attention?.reason === 'stopped' ? `\nSet it going again with: sluice card retry ${card.id}` : '';
  output.result(card, `${card.id}: ${told}${next}`);
}
