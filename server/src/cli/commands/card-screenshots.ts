import type { Shown } from '../../protocol/artifact.js';
import { short } from '../../protocol/text.js';
import { query } from '../client.js';
import { output, table } from '../output.js';
import { noteRemoval } from './card-removals.js';

interface Evidence {
  kind: string;
  commit: string;
  by: string;
  stale: string | null;
  detail: { id: string; kind: string; name: string; shown?: Shown };
}

export async function showScreenshots(cardId: string): Promise<void> {
  const evidence = await query<Evidence[]>(
    'query ($cardId: String!) { result: evidence(cardId: $cardId) { kind commit by stale detail } }',
    { cardId },
  );
  const shots = evidence
    .filter(({ kind, detail }) => kind === 'artifact' && detail.kind === 'screenshot')
    .map(({ commit, by, stale, detail: { id, name, shown = { caption: name, page: null, problems: [] } } }) => {
      return { id, commit, by, stale, ...shown, path: `/api/artifacts/${id}` };
    });
  const rows = shots.flatMap(({ id, commit, stale, page, caption, problems }) => [
    [id, `${short(commit)}${stale ? ' (stale)' : ''}`, page ?? '', caption],
    ...problems.map((problem) => ['', '', '', problem]),
  ]);
  output.result(shots, rows.length > 0 ? table([['ID', 'COMMIT', 'PAGE', 'CAPTION'], ...rows]) : 'No screenshots.');
  await noteRemoval(cardId, 'artifacts');
}
