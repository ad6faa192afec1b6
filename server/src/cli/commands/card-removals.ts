import type { RemovalView } from '../../app/retention/remover.js';
import type { Removable } from '../../protocol/settings/retention.js';
import { query } from '../client.js';
import { output } from '../output.js';

export async function noteRemoval(id: string, kind: Removable): Promise<void> {
  const all = await query<RemovalView[]>('query ($id: String!) { result: removals(cardId: $id) { kind message } }', {
    id,
  });
  const removal = all.find((one) => one.kind === kind);
  if (removal) output.note(removal.message);
}
