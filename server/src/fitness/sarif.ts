import { JsonGauge } from '../protocol/documents/json-gauge.js';
import { invalid, type Refusal } from '../protocol/refusal.js';
import { jsonIn } from '../protocol/text.js';

/** A card's own code may write the log, and the server parses it. */
const MOST = { depth: 1000, values: 2_000_000 };

export interface SarifCounts {
  errors: number;
  /** The line that a metric's pattern and budget are tried on. */
  summary: string;
}

/** Counts the results in a SARIF log, which may stand among other output, such as npm's banner. */
export function countSarif(text: string): SarifCounts | Refusal {
  const json = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  const excess = new JsonGauge(MOST).add(json);
  if (excess) return invalid(`it ${excess}`);

  const runs = fieldOf(jsonIn(json), 'runs');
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
