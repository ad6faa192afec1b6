import type { FromSchema } from 'json-schema-to-ts';
import type { Problem } from '../protocol/documents/problem.js';
import { Schema, TEXT } from '../protocol/documents/schema.js';
import { normalizeText, parseYaml } from '../protocol/documents/yaml.js';
import { invalid, Refusal } from '../protocol/refusal.js';
import { messageOf } from '../protocol/text.js';

const DEFAULT_TIMEOUT_SECONDS = 300;
const MAX_TIMEOUT_SECONDS = 24 * 60 * 60;

/** Entrix's format. Unknown keys are allowed. A mistyped value is an error, because it would turn a gate off. */
const FRONT_MATTER = {
  type: 'object',
  required: ['metrics'],
  properties: {
    dimension: TEXT,
    weight: { type: 'number', minimum: 0 },
    metrics: {
      type: 'array',
      items: {
        type: 'object',
        required: ['command'],
        properties: {
          name: TEXT,
          command: TEXT,
          pattern: { type: ['string', 'null'] },
          hard_gate: { type: 'boolean' },
          gate: { enum: ['hard', 'soft', 'advisory'] },
          tier: { enum: ['fast', 'normal', 'deep'] },
          execution_scope: { enum: ['local', 'ci', 'staging', 'prod_observation'] },
          evidence_type: { enum: ['command', 'test', 'manual_attestation', 'sarif', 'probe'] },
          timeout_seconds: { type: ['number', 'null'], minimum: 0, maximum: MAX_TIMEOUT_SECONDS },
        },
      },
    },
  },
} as const;

type FrontMatter = FromSchema<typeof FRONT_MATTER>;
const frontMatterSchema = new Schema<FrontMatter>(FRONT_MATTER);

export type Metric = ReturnType<typeof toMetric>;

export interface Dimension {
  name: string;
  weight: number;
  metrics: Metric[];
}

/** The dimension in a Markdown file's front matter, or null if the file is only prose. */
export function readDimension(text: string, fileName: string): Dimension | Refusal | null {
  const lines = normalizeText(text).split('\n');
  const open = lines.findIndex((line) => line.trim() !== '');
  if (lines[open]?.trim() !== '---') return null;
  const close = lines.findIndex((line, index) => index > open && line.startsWith('---'));
  if (close < 0) return invalid(`${fileName}:${open + 1}:1: the front matter has no closing ---`);

  const yaml = lines.slice(open + 1, close).join('\n');
  const document = parseYaml(yaml, fileName, { linesBefore: open + 1, version: '1.1' });
  if (document instanceof Refusal) return document;
  if (typeof document.value !== 'object' || !document.value || !('metrics' in document.value)) return null;

  const found = frontMatterSchema.read(document, checkPatterns);
  if (found instanceof Refusal) return found;
  return { name: found.dimension ?? 'unknown', weight: found.weight ?? 0, metrics: found.metrics.map(toMetric) };
}

function toMetric(metric: FrontMatter['metrics'][number]) {
  return {
    name: metric.name ?? 'unknown',
    command: metric.command,
    pattern: metric.pattern || null,
    hard: metric.gate ? metric.gate === 'hard' : (metric.hard_gate ?? false),
    tier: metric.tier ?? 'normal',
    scope: metric.execution_scope ?? 'local',
    evidenceType: metric.evidence_type ?? 'command',
    timeoutSeconds: metric.timeout_seconds || DEFAULT_TIMEOUT_SECONDS,
  };
}

/** Patterns are written for Python: leading flags such as `(?m)`, and `(?P<name>…)`. Letter case never matters. */
export function toRegExp(pattern: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  return new RegExp(pattern.slice(prefix.length).replaceAll('(?P<', '(?<'), [...new Set(`i${flags}`)].join(''));
}

const checkPatterns = ({ metrics }: FrontMatter): Problem[] =>
  metrics.flatMap(({ pattern }, index) => {
    try {
      toRegExp(pattern ?? '');
      return [];
    } catch (error) {
      return [{ path: ['metrics', index, 'pattern'], message: `is not usable: ${messageOf(error)}` }];
    }
  });
