import { describeProblems, type Document, type Problem } from '../../protocol/documents/problem.js';
import { TEXT, type Schema } from '../../protocol/documents/schema.js';
import { parseYamlFile } from '../../protocol/documents/yaml.js';
import { Refusal } from '../../protocol/refusal.js';
import { fnmatcher } from '../patterns/fnmatch.js';

export const LIST = { type: 'array', items: TEXT } as const;
export const LIMIT = { type: ['number', 'null'], minimum: 0 } as const;
export const COMMON_KEYS = { name: TEXT, type: TEXT, severity: TEXT, action: TEXT, paths: LIST } as const;

interface Entry {
  name?: string;
  type: string;
  severity?: string;
  action?: string;
  paths?: string[];
}

/** One type of trigger. */
export interface Rule<Trigger, Facts> {
  /** It could never fire without a key from each of these groups. */
  needs: (keyof Trigger & string)[][];
  /** Why it fires. None if it does not. */
  reasons: (trigger: Trigger, facts: Facts) => string[];
}

type Rules<Trigger, Facts> = Record<string, Rule<Trigger, Facts>>;

export interface Triggers<Trigger> {
  triggers: Trigger[];
  /** One line, with its file and line number, for each trigger whose type is unknown and which so never fires. */
  ignored: string[];
}

export interface FiredTrigger {
  name: string;
  severity: string;
  action: string;
  reasons: string[];
}

const plain = (word: string) => word.trim().toLowerCase();

const ruleFor = <Trigger extends Entry, Facts>(rules: Rules<Trigger, Facts>, { type }: Trigger) =>
  Object.hasOwn(rules, plain(type)) ? rules[plain(type)] : undefined;

export function readTriggers<Key extends string, Trigger extends Entry, Facts>(
  { key, schema, rules }: { key: Key; schema: Schema<Record<Key, Trigger[]>>; rules: Rules<Trigger, Facts> },
  text: string,
  name: string,
): Triggers<Trigger> | Refusal {
  const missingKeys = (trigger: Trigger, index: number): Problem[] =>
    (ruleFor(rules, trigger)?.needs ?? [])
      .filter((keys) => keys.every((one) => (trigger[one] ?? null) === null))
      .map((keys) => ({ path: [key, index], message: `needs ${keys.join(' or ')}` }));

  const document: Document | Refusal = parseYamlFile(text, name, { version: '1.1' });
  if (document instanceof Refusal) return document;
  const file = schema.read(document, (read) => read[key].flatMap(missingKeys));
  if (file instanceof Refusal) return file;

  const message = `is not one of: ${Object.keys(rules).join(', ')}`;
  const unknown = file[key].flatMap((one, index) =>
    ruleFor(rules, one) ? [] : [{ path: [key, index, 'type'], message }],
  );
  return { triggers: file[key], ignored: describeProblems(unknown, document.locate) };
}

export function fire<Trigger extends Entry, Facts>(
  rules: Rules<Trigger, Facts>,
  { triggers }: Triggers<Trigger>,
  facts: Facts,
): FiredTrigger[] {
  return triggers.flatMap((trigger) => {
    const { name = 'unknown', severity = 'medium', action = 'require_human_review' } = trigger;
    const reasons = ruleFor(rules, trigger)?.reasons(trigger, facts) ?? [];
    return reasons.length > 0 ? [{ name, severity: plain(severity), action: plain(action), reasons }] : [];
  });
}

export const matching = (globs: readonly string[] | undefined, paths: readonly string[]) =>
  paths.filter(fnmatcher(globs ?? []));

export const pathsChanged: Rule<Entry, { files: readonly string[] }> = {
  needs: [['paths']],
  reasons: ({ paths }, { files }) => matching(paths, files).map((path) => `${path} changed`),
};

export const overLimit = (what: string, amount: number, limit?: number | null) =>
  amount > (limit ?? Infinity) ? [`${what}: ${amount}, over the limit of ${limit}`] : [];
