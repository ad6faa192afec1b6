import { adjustPlace, type Place } from '../../ui/place';
import type { Filter } from './sessions.operations';

export const filterIn = ({ q, state, tool, project, whose }: Place): Filter => ({
  query: q?.trim() || undefined,
  state: state || undefined,
  agent: tool || undefined,
  cwd: project || undefined,
  whose: whose || undefined,
});

export const isNarrow = (filter: Filter) => Object.values(filter).some(Boolean);

/** Another filter's list begins at its first page. */
export const narrow = (changes: Partial<Record<'q' | 'state' | 'tool' | 'project' | 'whose', string>>) =>
  adjustPlace({ ...changes, after: undefined });

export const clearFilters = () => narrow({ q: '', state: '', tool: '', project: '', whose: '' });
