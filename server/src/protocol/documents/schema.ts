import type { ErrorObject, ValidateFunction } from 'ajv/dist/2020.js';
import { mapValues, omit } from 'es-toolkit';
import { Refusal } from '../refusal.js';
import { counted } from '../text.js';
import { findUnstorable } from './limits.js';
import { refuseDocument, type Document, type Path, type Problem } from './problem.js';
import { validatorFor } from './validator.js';

/** Text with something in it. */
export const TEXT = { type: 'string', pattern: '\\S' } as const;
export const TEXTS = { type: 'array', items: TEXT, minItems: 1 } as const;
export const SLUG = { type: 'string', pattern: '^[a-z][a-z0-9_-]{0,39}$' } as const;

const MOST_PROBLEMS = 1000;

/** A JSON Schema, and the type of what passes it. */
export class Schema<T> {
  private readonly validator: () => ValidateFunction;

  constructor(readonly json: object) {
    this.validator = validatorFor(json);
  }

  problems(value: unknown): Problem[] {
    const unstorable = findUnstorable(value);
    if (unstorable) return [unstorable];
    const validate = this.validator();
    return validate(value) ? [] : (validate.errors ?? []).slice(0, MOST_PROBLEMS).map(toProblem);
  }

  accepts(value: unknown): value is T {
    return this.problems(value).length === 0;
  }

  /** `alsoCheck` holds the rules that a schema cannot state. It sees only values that passed. */
  read(document: Document | Refusal, alsoCheck: (value: T) => Problem[] = () => []): T | Refusal {
    if (document instanceof Refusal) return document;
    const value = document.value as T;
    const problems = this.problems(value);
    if (problems.length === 0) problems.push(...alsoCheck(value).slice(0, MOST_PROBLEMS));
    return problems.length > 0 ? refuseDocument(document, problems) : value;
  }
}

interface Node {
  properties?: Record<string, object>;
  items?: object;
  [keyword: string]: unknown;
}

function without(keywords: string[], schema: object): object {
  const { properties, items, ...rest } = schema as Node;
  return {
    ...omit(rest, keywords),
    ...(properties && { properties: mapValues(properties, (child) => without(keywords, child)) }),
    ...(items && { items: without(keywords, items) }),
  };
}

/** The schema of an unfinished document: what is there has the right type, and anything may be absent or empty. */
export const draftOf = (schema: object) => without(['required', 'minItems', 'pattern', 'minimum'], schema);

/** The same schema, shortened for a model to read. */
export const outlineOf = (schema: object) => without(['pattern', 'maxLength', 'maxItems'], schema);

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  integer: 'a whole number',
  number: 'a number',
  array: 'a list',
  object: 'a mapping',
  null: 'empty',
};

export function toProblem({
  instancePath,
  keyword,
  params,
  message,
  schema,
  parentSchema,
  data,
}: ErrorObject): Problem {
  const path: Path = instancePath
    .split('/')
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const choices = () => [schema].flat().map(String);

  switch (keyword) {
    case 'required':
      return { path: [...path, String(params.missingProperty)], message: 'is required' };
    case 'additionalProperties': {
      const known = Object.keys((parentSchema as Node).properties ?? {}).join(', ');
      return { path: [...path, String(params.additionalProperty)], message: `is not allowed here. Use: ${known}` };
    }
    case 'enum':
      return { path, message: `must be one of: ${choices().join(', ')}` };
    case 'type': {
      const wanted = choices().map((type) => TYPE_NAMES[type]);
      const needsQuotes = schema === 'string' && (typeof data === 'number' || typeof data === 'boolean');
      return { path, message: `must be ${wanted.join(' or ')}${needsQuotes ? ', so put it in quotes' : ''}` };
    }
    case 'const':
      return { path, message: `must be ${JSON.stringify(schema)}` };
    case 'minItems':
      return { path, message: `needs at least ${counted(Number(schema), 'item')}` };
    case 'maxLength':
      return { path, message: `is longer than the limit of ${String(schema)} characters` };
    default:
      return { path, message: schema === TEXT.pattern ? 'must not be empty' : (message ?? 'is not valid') };
  }
}
