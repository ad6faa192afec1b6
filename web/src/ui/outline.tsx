import type { ReactNode } from 'react';
import { Markdown } from './markdown';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const recordsIn = (list: unknown) => (Array.isArray(list) ? list.filter(isRecord) : []);

export const isBlank = (value: unknown) =>
  value === undefined ||
  value === null ||
  value === '' ||
  (typeof value === 'object' && Object.keys(value).length === 0);

/** `user_value` becomes "User value". */
export const inWords = (key: string) => key.charAt(0).toUpperCase() + key.slice(1).replaceAll('_', ' ');

/** Any JSON value, as prose and lists. */
export function Outline({ value }: { value: unknown }): ReactNode {
  if (typeof value === 'string') return <Markdown text={value} />;
  if (typeof value === 'number') return value;
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value)) return <List items={value} />;
  if (!isRecord(value)) return null;
  return (
    <dl className="space-y-0.5">
      {Object.entries(value)
        .filter(([, inner]) => !isBlank(inner))
        .map(([key, inner]) => (
          <div key={key} className="flex flex-wrap gap-x-2">
            <dt className="text-muted">{inWords(key)}</dt>
            <dd className={typeof inner === 'object' ? 'w-full pl-3' : 'min-w-0'}>
              <Outline value={inner} />
            </dd>
          </div>
        ))}
    </dl>
  );
}

export function List({ items, numbered = false }: { items: unknown[]; numbered?: boolean }) {
  const Tag = numbered ? 'ol' : 'ul';
  return (
    <Tag className={numbered ? 'list-decimal pl-5 marker:text-muted' : 'list-disc pl-4 marker:text-edge'}>
      {items.map((item, index) => (
        <li key={index}>
          <Outline value={item} />
        </li>
      ))}
    </Tag>
  );
}

const PORTION = 30_000;
const COST_OF_VALUE = 60;

/** As much of a value as can be drawn at once. A section may hold 2 MB, in one text or in 100,000. */
export function startOf(value: unknown, portions: number): { start: unknown; isWhole: boolean } {
  const budget = { room: portions * PORTION, isWhole: true };
  function take(inner: unknown): unknown {
    budget.room -= COST_OF_VALUE + (typeof inner === 'string' ? inner.length : 0);
    if (typeof inner !== 'object' || inner === null) return inner;
    const kept: [string, unknown][] = [];
    for (const [key, child] of Object.entries(inner)) {
      budget.isWhole &&= budget.room > 0;
      if (!budget.isWhole) break;
      kept.push([key.slice(0, 200), take(child)]);
    }
    return Array.isArray(inner) ? kept.map(([, child]) => child) : Object.fromEntries(kept);
  }
  return { start: take(value), isWhole: budget.isWhole };
}
