import type { FromSchema } from 'json-schema-to-ts';
import { within, type Problem } from '../protocol/documents/problem.js';
import { TEXT } from '../protocol/documents/schema.js';
import { Refusal } from '../protocol/refusal.js';
import { BUDGET, checkBudget, toBudget } from './budget.js';
import { readPattern } from './patterns/python-regex.js';
import { checkWaiver, toWaiver, WAIVER } from './waiver.js';

/** From the fastest to the slowest. */
export const TIERS = ['fast', 'normal', 'deep'] as const;
export const SCOPES = ['local', 'ci', 'staging', 'prod_observation'] as const;

export type Tier = (typeof TIERS)[number];
export type Scope = (typeof SCOPES)[number];

const DEFAULT_TIMEOUT_SECONDS = 300;
const MAX_TIMEOUT_SECONDS = 24 * 60 * 60;

const LIST = { type: ['array', 'null'], items: TEXT } as const;
const SWITCH = { type: ['boolean', 'string', 'number', 'null'] } as const;
const [ON, OFF] = [/^(true|yes|on|1)$/i, /^(false|no|off|0)$/i];

/** Entrix's format. Unknown keys are allowed. A mistyped value is an error, because it would turn a gate off. */
export const METRIC = {
  type: 'object',
  required: ['command'],
  properties: {
    name: TEXT,
    command: TEXT,
    pattern: { type: ['string', 'null'] },
    hard_gate: SWITCH,
    gate: { enum: ['hard', 'soft', 'advisory'] },
    tier: { enum: TIERS },
    execution_scope: { enum: SCOPES },
    evidence_type: { enum: ['command', 'test', 'manual_attestation', 'sarif', 'probe'] },
    timeout_seconds: { type: ['number', 'null'], minimum: 0, maximum: MAX_TIMEOUT_SECONDS },
    run_when_changed: LIST,
    scope: LIST,
    waiver: WAIVER,
    serial: SWITCH,
    parallel: SWITCH,
    inputs: LIST,
    junit: { type: ['string', 'array'], pattern: TEXT.pattern, items: TEXT },
    budget: BUDGET,
  },
} as const;

type MetricEntry = FromSchema<typeof METRIC>;

export type Metric = ReturnType<typeof toMetric>;

const isOn = (value: MetricEntry['hard_gate']) => ON.test(String(value));

export const toMetric = (entry: MetricEntry) => ({
  name: entry.name ?? 'unknown',
  command: entry.command,
  pattern: entry.pattern || null,
  hard: entry.gate ? entry.gate === 'hard' : isOn(entry.hard_gate),
  tier: entry.tier ?? 'normal',
  scope: entry.execution_scope ?? 'local',
  evidenceType: entry.evidence_type ?? 'command',
  timeoutSeconds: entry.timeout_seconds || DEFAULT_TIMEOUT_SECONDS,
  runWhenChanged: entry.run_when_changed ?? [],
  /** The file's `scope`: the kinds of change that concern it. */
  domains: (entry.scope ?? []).map((domain) => domain.trim().toLowerCase()),
  waiver: entry.waiver ? toWaiver(entry.waiver) : null,
  serial: isOn(entry.serial),
  parallel: isOn(entry.parallel),
  /** Picomatch globs for the files that its result depends on. None means all files. */
  inputs: entry.inputs ?? [],
  junit: [entry.junit ?? []].flat(),
  budget: entry.budget ? toBudget(entry.budget) : null,
});

/** The rules that the schema cannot state. */
export function checkMetric(entry: MetricEntry): Problem[] {
  const pattern = readPattern(entry.pattern ?? '');
  return [
    ...(pattern instanceof Refusal ? [{ path: ['pattern'], message: pattern.message }] : []),
    ...(['hard_gate', 'serial', 'parallel'] as const)
      .filter((key) => !isOn(entry[key]) && !OFF.test(String(entry[key] ?? false)))
      .map((key) => ({ path: [key], message: 'must be true or false' })),
    ...within(['waiver'], entry.waiver ? checkWaiver(entry.waiver) : []),
    ...within(['budget'], entry.budget ? checkBudget(entry.budget) : []),
  ];
}
