import { adjustPlace, type Place } from '../../ui/place';

export const NOBODY = 'nobody';

/** The server's `CardFilter`. */
export interface Filter {
  query?: string;
  labels?: string[];
  assignee?: string;
  priorities?: string[];
  repository?: string;
  needsPerson?: boolean;
  archived?: boolean;
}

// A label may hold a comma.
const join = (values?: string[]) => values?.map((value) => value.replace(/[%,]/g, encodeURIComponent)).join(',');
const split = (text?: string) => text?.split(',').map((value) => value.replace(/%2[5C]/g, decodeURIComponent));

export const filterIn = ({ q, label, assignee, priority, repo, needs, archived }: Place): Filter => ({
  query: q?.trim() || undefined,
  labels: split(label),
  assignee,
  priorities: split(priority),
  repository: repo,
  needsPerson: needs ? true : undefined,
  archived: archived ? true : undefined,
});

/** A card on its board, under the filters of the present place. */
export function placeOfCard(
  { q, label, assignee, priority, repo, needs, archived }: Place,
  board: string,
  card: string,
): Place {
  return { board, q, label, assignee, priority, repo, needs, archived, card };
}

export const isNarrow = (filter: Filter) => Object.values(filter).some(Boolean);

export function showOnly({ query, labels, assignee, priorities, repository, needsPerson, archived }: Filter): void {
  adjustPlace({
    q: query,
    label: join(labels),
    assignee,
    priority: join(priorities),
    repo: repository,
    needs: needsPerson ? 'person' : undefined,
    archived: archived ? 'yes' : undefined,
  });
}
