import type { FromSchema } from 'json-schema-to-ts';
import { parseJson } from '../protocol/documents/json.js';
import { denyGarbled } from '../protocol/documents/yaml.js';
import { Schema, TEXT } from '../protocol/documents/schema.js';
import { Refusal } from '../protocol/refusal.js';
import { normalPath } from './paths.js';

export const FILE_BUDGETS = 'file_budgets.json';

const LIST = { type: 'array', items: TEXT } as const;
const LINES = { type: 'integer', minimum: 0 } as const;

const BUDGETS = {
  type: 'object',
  required: ['default_max_lines'],
  properties: {
    default_max_lines: LINES,
    include_roots: LIST,
    extensions: LIST,
    extension_max_lines: { type: 'object', additionalProperties: LINES },
    excluded_parts: LIST,
    overrides: {
      type: 'array',
      items: {
        type: 'object',
        required: ['path', 'max_lines'],
        properties: { path: TEXT, max_lines: LINES, reason: { type: ['string', 'null'] } },
      },
    },
  },
} as const;

const budgetsSchema = new Schema<FromSchema<typeof BUDGETS>>(BUDGETS);

export interface FileBudgets {
  maxLines: number;
  /** Folders from the repository's root, which is itself `.`. */
  roots: string[];
  extensions: string[];
  byExtension: { extension: string; maxLines: number }[];
  excludedParts: string[];
  overrides: { path: string; maxLines: number; reason: string }[];
}

export interface FileLength {
  path: string;
  lines: number;
  /** Its length on the base, up to which it may stay. Absent or null for a new file, or to apply the limit strictly. */
  baseLines?: number | null;
}

export interface OverBudget {
  path: string;
  lines: number;
  limit: number;
  /** What sets the limit, if it is not simply the budget. */
  reason: string;
}

export function readFileBudgets(text: string, name: string): FileBudgets | Refusal {
  const file = budgetsSchema.read(denyGarbled(text, name) ?? parseJson(text, name));
  if (file instanceof Refusal) return file;
  const { include_roots = [], extensions = [], extension_max_lines = {}, excluded_parts = [], overrides = [] } = file;
  return {
    maxLines: file.default_max_lines,
    roots: include_roots.map(normalPath),
    extensions,
    byExtension: Object.entries(extension_max_lines).map(([extension, maxLines]) => ({ extension, maxLines })),
    excludedParts: excluded_parts,
    overrides: overrides.map(({ path, max_lines, reason }) => ({
      path: normalPath(path),
      maxLines: max_lines,
      reason: reason ?? '',
    })),
  };
}

const hasExtension = (path: string, extension: string) => path.toLowerCase().endsWith(extension.toLowerCase());

export const isExcluded = ({ excludedParts }: FileBudgets, path: string) =>
  excludedParts.some((part) => path.includes(part));

export const covers = (budgets: FileBudgets, path: string) =>
  budgets.roots.some((root) => root === '.' || root === path || path.startsWith(`${root}/`)) &&
  budgets.extensions.some((extension) => hasExtension(path, extension)) &&
  !isExcluded(budgets, path);

/** A last line counts whether or not it is ended. */
export function countLines(content: string | Buffer): number {
  const text = typeof content === 'string' ? content : content.toString('latin1');
  const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  let count = lines === '' || lines.endsWith('\n') ? 0 : 1;
  for (let at = lines.indexOf('\n'); at >= 0; at = lines.indexOf('\n', at + 1)) count++;
  return count;
}

export function budgetOf(budgets: FileBudgets, path: string): number {
  const override = budgets.overrides.find((one) => one.path === path);
  return (override ?? budgets.byExtension.find((one) => hasExtension(path, one.extension)) ?? budgets).maxLines;
}

/** The covered files that are too long. One that was already over its budget may keep its length, but not grow. */
export function overBudget(budgets: FileBudgets, files: readonly FileLength[]): OverBudget[] {
  return files.flatMap(({ path, lines, baseLines }) => {
    if (!covers(budgets, path)) return [];
    const override = budgets.overrides.find((one) => one.path === path);
    const maxLines = budgetOf(budgets, path);
    const limit = Math.max(maxLines, baseLines ?? 0);
    const reason = limit > maxLines ? `its length on the base; its budget is ${maxLines}` : (override?.reason ?? '');
    return lines > limit ? [{ path, lines, limit, reason }] : [];
  });
}

export const describeOverBudget = ({ path, lines, limit, reason }: OverBudget) =>
  `${path} has ${lines} lines, over its limit of ${limit}${reason && ` (${reason})`}`;

/** Reads those lines back. Stored evidence has nothing else to say which files they were. */
export const pathsOverBudgetIn = (text: string) => text.match(/^.+?(?= has \d+ lines, over its limit of \d)/gm) ?? [];
