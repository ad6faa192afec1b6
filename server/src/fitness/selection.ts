import { invalid, type Refusal } from '../protocol/refusal.js';
import { list } from '../protocol/text.js';
import { metricsOf, type Dimension } from './dimension.js';
import { TIERS, type Metric, type Scope, type Tier } from './metric.js';

/** The metrics that pass the test. A dimension that is left with none goes too. */
export const keepMetrics = (dimensions: readonly Dimension[], keep: (metric: Metric) => boolean): Dimension[] =>
  dimensions
    .map((dimension) => ({ ...dimension, metrics: dimension.metrics.filter(keep) }))
    .filter(({ metrics }) => metrics.length > 0);

export const inScope = (dimensions: readonly Dimension[], scope: Scope) =>
  keepMetrics(dimensions, (metric) => metric.scope === scope);

export interface Filters {
  scope: Scope;
  /** That tier and the faster ones. */
  tier?: Tier;
  dimension?: string[];
  metric?: string[];
}

/** What all the filters let through. A name that nothing has is refused, since a slip would select no gate at all. */
export function select(dimensions: Dimension[], filters: Filters): Dimension[] | Refusal {
  const { scope, tier = 'deep', dimension, metric } = filters;
  const unknown =
    refuseUnknown('dimension', dimension, dimensions) ?? refuseUnknown('metric', metric, metricsOf(dimensions));
  if (unknown) return unknown;

  return keepMetrics(
    inScope(dimensions, scope).filter((one) => !dimension || isAmong(dimension, one.name)),
    (one) => TIERS.indexOf(one.tier) <= TIERS.indexOf(tier) && (!metric || isAmong(metric, one.name)),
  );
}

export const plainName = (name: string) => name.trim().toLowerCase();

export const isAmong = (names: readonly string[], name: string) =>
  names.some((one) => plainName(one) === plainName(name));

function refuseUnknown(kind: string, wanted: string[] | undefined, all: { name: string }[]): Refusal | null {
  const names = [...new Set(all.map(({ name }) => name))];
  const unknown = wanted?.find((name) => !isAmong(names, name));
  return unknown === undefined ? null : invalid(`No ${kind} is named "${unknown}". There are: ${list(names, 30)}.`);
}
