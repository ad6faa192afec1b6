import type { FromSchema } from 'json-schema-to-ts';
import { within } from '../protocol/documents/problem.js';
import { Schema, TEXT } from '../protocol/documents/schema.js';
import { denyGarbled, normalizeText, parseYamlFile } from '../protocol/documents/yaml.js';
import { invalid, Refusal } from '../protocol/refusal.js';
import { checkMetric, METRIC, toMetric, type Metric } from './metric.js';

const FRONT_MATTER = {
  type: 'object',
  required: ['metrics'],
  properties: { dimension: TEXT, weight: { type: 'number', minimum: 0 }, metrics: { type: 'array', items: METRIC } },
} as const;

const frontMatterSchema = new Schema<FromSchema<typeof FRONT_MATTER>>(FRONT_MATTER);

/** Plain JSON data, so that it can be stored and digested. */
export interface Dimension {
  name: string;
  weight: number;
  /** The file that it was read from. */
  source: string;
  metrics: Metric[];
}

/** The dimension in a Markdown file's front matter, or null if the file is only prose. */
export function readDimension(text: string, source: string): Dimension | Refusal | null {
  // UTF-16 with no mark would otherwise pass for prose, and its gates would vanish.
  if (text.includes('\0')) return denyGarbled(text, source) ?? null;
  const lines = normalizeText(text).split('\n');
  const open = lines.findIndex((line) => line.trim() !== '');
  if (lines[open]?.trim() !== '---') return null;
  const close = lines.findIndex((line, index) => index > open && line.startsWith('---'));
  if (close < 0) return invalid(`${source}:${open + 1}:1: the front matter has no closing ---`);

  const yaml = lines.slice(open + 1, close).join('\n');
  const document = parseYamlFile(yaml, source, { linesBefore: open + 1, version: '1.1' });
  if (document instanceof Refusal) return document;
  if (typeof document.value !== 'object' || !document.value || !('metrics' in document.value)) return null;

  const found = frontMatterSchema.read(document, ({ metrics }) =>
    metrics.flatMap((metric, index) => within(['metrics', index], checkMetric(metric))),
  );
  if (found instanceof Refusal) return found;
  const { dimension: name = 'unknown', weight = 0, metrics } = found;
  return { name, weight, source, metrics: metrics.map(toMetric) };
}

export const metricsOf = (dimensions: readonly Dimension[]) => dimensions.flatMap(({ metrics }) => metrics);
