import { mapValues } from 'es-toolkit';
import type { FromSchema } from 'json-schema-to-ts';
import { MAX_NESTING } from '../protocol/documents/limits.js';
import { Schema } from '../protocol/documents/schema.js';
import { invalid, Refusal } from '../protocol/refusal.js';
import { clip, inert } from '../protocol/text.js';
import { cutToEnds } from './commands/printout.js';
import { isPassing, score, STATES, type FitnessReport, type MetricResult } from './report.js';

const NAME = { type: 'string', maxLength: 1000 } as const;

const RESULT = {
  type: 'object',
  required: ['name', 'state'],
  properties: {
    name: NAME,
    state: { enum: STATES },
    passed: { type: 'boolean' },
    tier: NAME,
    hard_gate: { type: 'boolean' },
    duration_ms: { type: 'number', minimum: 0 },
    output: { type: ['string', 'null'] },
    value: { type: 'number' },
    missed_budget: { type: 'string' },
    failed_tests: { type: 'array', items: NAME, maxItems: 1000 },
  },
} as const;

const DIMENSION = {
  type: 'object',
  required: ['name', 'weight', 'results'],
  properties: { name: NAME, weight: { type: 'number', minimum: 0 }, results: { type: 'array', items: RESULT } },
} as const;

const REPORT = {
  type: 'object',
  required: ['dimensions'],
  properties: {
    hard_gate_blocked: { type: 'boolean' },
    score_blocked: { type: 'boolean' },
    dimensions: { type: 'array', items: DIMENSION },
    dry_run: { type: 'boolean' },
    finished_at: { type: 'string' },
  },
} as const;

const reportSchema = new Schema<FromSchema<typeof REPORT>>(REPORT);

/** Entrix marks a dry run only in each metric's output. */
const ENTRIX_DRY_RUN = '[DRY-RUN] Would ';

/**
 * A report that was made elsewhere, by Sluice or by Entrix. Its results are scored afresh, it stays blocked if it says
 * that it is, and unknown keys are dropped. A dry run is refused.
 */
export function readReport(value: unknown): FitnessReport | Refusal {
  const posted = reportSchema.read({ value: withoutNuls(value) }, ({ finished_at }) =>
    finished_at === undefined || !Number.isNaN(Date.parse(finished_at))
      ? []
      : [{ path: ['finished_at'], message: 'must be a time in ISO 8601' }],
  );
  if (posted instanceof Refusal) return posted;

  const { dimensions, hard_gate_blocked = false, score_blocked = false, dry_run, finished_at } = posted;
  if (dry_run || dimensions.some(({ results }) => results.some(({ output }) => output?.startsWith(ENTRIX_DRY_RUN)))) {
    return invalid('This is the report of a dry run, which checked nothing.');
  }
  const report = score(
    dimensions.map(({ name, weight, results }) => ({ name: clean(name), weight, results: results.map(toResult) })),
  );
  return {
    ...report,
    hard_gate_blocked: hard_gate_blocked || report.hard_gate_blocked,
    score_blocked: score_blocked || report.score_blocked,
    ...(finished_at && { finished_at: new Date(finished_at).toISOString() }),
  };
}

/** No document may hold a NUL, and Entrix keeps those that a command printed. */
function withoutNuls(value: unknown, depth = 0): unknown {
  if (typeof value === 'string') return value.replaceAll('\0', '');
  if (typeof value !== 'object' || value === null || depth > MAX_NESTING) return value;
  const within = (child: unknown) => withoutNuls(child, depth + 1);
  return Array.isArray(value) ? value.map(within) : mapValues(value, within);
}

const clean = (text: string) => inert(text).toWellFormed();

function toResult(posted: FromSchema<typeof RESULT>): MetricResult {
  const { name, tier = 'normal', hard_gate = false, duration_ms = 0, output, value, missed_budget } = posted;
  // A result that contradicts itself has not passed.
  const state = posted.state === 'pass' && posted.passed === false ? 'fail' : posted.state;
  return {
    name: clean(name),
    passed: isPassing(state),
    state,
    tier: clean(tier),
    hard_gate,
    duration_ms,
    output: clean(cutToEnds(output ?? '')),
    ...(value !== undefined && { value }),
    ...(missed_budget && { missed_budget: clean(clip(missed_budget, 1000)) }),
    ...(posted.failed_tests && { failed_tests: posted.failed_tests.map(clean) }),
  };
}
