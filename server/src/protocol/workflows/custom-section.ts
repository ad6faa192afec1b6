import { Ajv2020, type Options, type ValidateFunction } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { difference, isPlainObject, omit, once, uniqBy } from 'es-toolkit';
import { formatPath, type Path, type Problem } from '../documents/problem.js';
import { toProblem } from '../documents/schema.js';
import { clip, digest, list, messageOf } from '../text.js';
import { withinTime } from '../time-limit.js';

const MAX_SCHEMA_BYTES = 16 * 1024;
const MAX_SCHEMA_DEPTH = 20;
const TIME_LIMIT_MS = 150;
const MOST_REMEMBERED = 10_000;
const MOST_PROBLEMS = 100;

const TOO_SLOW = `could not be checked within ${TIME_LIMIT_MS} ms. Shorten it, or have an admin simplify its schema`;

/** `$async` would make every value seem to pass. The rest would give a `$ref` another meaning than it has in a tool. */
const BARRED = ['$async', '$id', '$anchor', '$dynamicAnchor', '$dynamicRef', '$recursiveAnchor', '$recursiveRef'];

const OPTIONS: Options = { allErrors: true, verbose: true, strictTypes: false, strictTuples: false, logger: false };
const metaSchema = once(() => new Ajv2020(OPTIONS));

/** A section that a workflow defines. Its schema is a user's, so nothing that it does may take long. */
export class CustomSection {
  readonly schema: Record<string, unknown>;
  /** Digests of the values that took too long, so that each holds the server up only once. */
  private readonly slow = new Set<string>();
  private readonly validator = once((): ValidateFunction => {
    // An instance keeps all that it has compiled, so each section has its own.
    const ajv = new Ajv2020({ ...OPTIONS, meta: false, validateSchema: false, inlineRefs: false });
    return formats.default(ajv).compile(this.schema);
  });

  constructor(
    readonly name: string,
    readonly description: string | null,
    schema: Record<string, unknown>,
  ) {
    this.schema = omit(schema, ['$schema', '$id']);
  }

  /** What is wrong with a value, with paths that begin at the section's name. */
  problems(value: unknown): Problem[] {
    return this.check(value) ?? [{ path: [this.name], message: TOO_SLOW }];
  }

  /** What is wrong with the schema itself. */
  flaws(): Problem[] {
    if (Buffer.byteLength(JSON.stringify(this.schema)) > MAX_SCHEMA_BYTES) {
      return [{ path: [], message: `is larger than the limit of ${MAX_SCHEMA_BYTES / 1024} KB. Split the section` }];
    }
    const parts = partsOf(this.schema);
    const flaws = parts.flatMap(flawsOfPart);
    if (flaws.length > 0) return flaws;

    const meta = metaSchema();
    if (meta.validateSchema(this.schema) !== true) {
      return uniqBy((meta.errors ?? []).map(toProblem), ({ path }) => formatPath(path));
    }
    try {
      this.validator();
    } catch (error) {
      return [placeFault(messageOf(error), parts)];
    }
    const isEndless = [{}, [], ''].some((value) => !this.check(value));
    return isEndless
      ? [{ path: [], message: 'never finishes a check. Look for a $ref that leads back to itself' }]
      : [];
  }

  /** The schema as it must read where it stands at `pointer` inside another. */
  schemaAt(pointer: string): object {
    const moved = (key: string, value: unknown) =>
      key === '$ref' && typeof value === 'string' ? `#${pointer}${value.slice(1)}` : value;
    return {
      ...(this.description && { description: this.description }),
      ...(JSON.parse(JSON.stringify(this.schema, moved)) as object),
    };
  }

  private check(value: unknown): Problem[] | undefined {
    const keyOf = () => digest(JSON.stringify(value));
    if (this.slow.size > 0 && this.slow.has(keyOf())) return undefined;
    const validate = this.validator();
    const attempt = () => withinTime(TIME_LIMIT_MS, () => (validate(value) ? [] : (validate.errors ?? [])));
    // A busy machine can lose that much time once.
    const errors = attempt() ?? attempt();
    if (errors) {
      const problems = errors.slice(0, MOST_PROBLEMS).map(toProblem);
      return problems.map(({ path, message }) => ({ path: [this.name, ...path], message: clip(message, 500) }));
    }
    if (this.slow.size >= MOST_REMEMBERED) this.slow.clear();
    this.slow.add(keyOf());
    return undefined;
  }
}

interface Part {
  path: Path;
  value: unknown;
}

function partsOf(value: unknown, path: Path = []): Part[] {
  const children = Array.isArray(value) ? [...value.entries()] : isPlainObject(value) ? Object.entries(value) : [];
  return [{ path, value }, ...children.flatMap(([step, child]) => partsOf(child, [...path, step]))];
}

function flawsOfPart({ path, value }: Part): Problem[] {
  const flaw = (message: string) => [{ path, message }];
  const key = String(path.at(-1));
  if (path.length === MAX_SCHEMA_DEPTH + 1)
    return flaw(`is nested deeper than the limit of ${MAX_SCHEMA_DEPTH} levels`);
  if (BARRED.includes(key) && path.at(-2) !== 'properties') return flaw('is not supported. Remove it');
  if (key === '$ref' && typeof value === 'string' && !/^#(\/|$)/.test(value)) {
    return flaw('must point into this schema, as in "#/$defs/item". Copy the other schema in');
  }
  if (!isPlainObject(value) || value.additionalProperties !== false || value.patternProperties) return [];
  const { required, properties } = value as { required?: unknown; properties?: unknown };
  const barred = Array.isArray(required) ? difference(required.map(String), Object.keys(properties ?? {})) : [];
  return barred.length > 0 ? flaw(`requires ${list(barred)} and does not allow it. Add it to properties`) : [];
}

/** ajv names the keyword, format, reference or pattern that it cannot compile, and not where that stands. */
function placeFault(fault: string, parts: Part[]): Problem {
  const [, keyword] = /unknown keyword: "(.*)"/.exec(fault) ?? [];
  if (keyword !== undefined) {
    const { path = [] } = parts.find((part) => part.path.at(-1) === keyword && part.path.at(-2) !== 'properties') ?? {};
    return { path, message: 'is not a keyword of JSON Schema. Correct it, or remove it' };
  }
  const isNamed = ({ path, value }: Part) =>
    ['format', '$ref', 'pattern'].includes(String(path.at(-1))) && typeof value === 'string' && fault.includes(value);
  const why = fault.replace(/^strict mode: | ignored in schema.*| from id #$/g, '');
  return { path: parts.find(isNamed)?.path ?? [], message: `must be corrected: ${clip(why, 300)}` };
}
