import { invalid, type Refusal } from '../protocol/refusal.js';
import { jsonIn } from '../protocol/text.js';

export interface SarifCounts {
  errors: number;
  /** The line that a metric's pattern and budget are tried on. */
  summary: string;
}

/** Counts the results in a SARIF log, which may stand among other output, such as npm's banner. */
export function countSarif(text: string): SarifCounts | Refusal {
  const runs = fieldOf(jsonIn(text) ?? jsonIn(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)), 'runs');
  if (!Array.isArray(runs)) return invalid('it is not JSON with a list of runs');

  const lists = runs.map((run) => fieldOf(run, 'results') ?? []);
  if (!lists.every(Array.isArray)) return invalid('the results of a run are not a list');

  const levels = lists.flat().map((result) => String(fieldOf(result, 'level')).toLowerCase());
  const count = (level: string) => levels.filter((one) => one === level).length;
  const [results, errors, notes] = [levels.length, count('error'), count('note')];
  const counts = { runs: runs.length, results, errors, warnings: results - errors - notes, notes };
  const summary = Object.entries(counts).map(([name, number]) => `sarif_${name}=${number}`);
  return { errors, summary: summary.join(' ') };
}

const fieldOf = (value: unknown, key: string): unknown =>
  typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined;
