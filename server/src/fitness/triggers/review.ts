import type { FromSchema } from 'json-schema-to-ts';
import { Schema } from '../../protocol/documents/schema.js';
import { list } from '../../protocol/text.js';
import { normalPath } from '../paths.js';
import { COMMON_KEYS, fire, LIMIT, LIST, matching, overLimit, pathsChanged, readTriggers } from './trigger.js';
import type { Rule, Triggers } from './trigger.js';

export const REVIEW_TRIGGERS = 'review-triggers.yaml';

const TRIGGER = {
  type: 'object',
  required: ['type'],
  properties: {
    ...COMMON_KEYS,
    max_files: LIMIT,
    max_added_lines: LIMIT,
    max_deleted_lines: LIMIT,
    directories: LIST,
    evidence_paths: LIST,
    boundaries: { type: 'object', additionalProperties: LIST },
    min_boundaries: { type: 'integer', minimum: 1 },
  },
} as const;

type ReviewTrigger = FromSchema<typeof TRIGGER>;
export type ReviewTriggers = Triggers<ReviewTrigger>;

const schema = new Schema<{ review_triggers: ReviewTrigger[] }>({
  type: 'object',
  required: ['review_triggers'],
  properties: { review_triggers: { type: 'array', items: TRIGGER } },
});

export interface DiffStats {
  file_count: number;
  added_lines: number;
  deleted_lines: number;
}

export interface ReviewedChange {
  /** Every path that it touches: deleted files too, and both names of a renamed one. */
  files: readonly string[];
  stats: DiffStats;
  /** How many files lie directly in a folder once the change is made. The root is `.`. */
  directFileCount: (folder: string) => number;
}

const rules: Record<string, Rule<ReviewTrigger, ReviewedChange>> = {
  changed_paths: pathsChanged,
  sensitive_file_change: pathsChanged,

  diff_size: {
    needs: [['max_files', 'max_added_lines', 'max_deleted_lines']],
    reasons: (trigger, { stats }) => [
      ...overLimit('changed files', stats.file_count, trigger.max_files),
      ...overLimit('added lines', stats.added_lines, trigger.max_added_lines),
      ...overLimit('deleted lines', stats.deleted_lines, trigger.max_deleted_lines),
    ],
  },

  directory_file_count: {
    needs: [['directories'], ['max_files']],
    reasons: ({ directories = [], max_files }, { files, directFileCount }) =>
      directories
        .map(normalPath)
        .filter((folder) => files.some((path) => folder === '.' || path.startsWith(`${folder}/`)))
        .flatMap((folder) => overLimit(`files in ${folder}`, directFileCount(folder), max_files)),
  },

  evidence_gap: {
    needs: [['paths']],
    reasons({ paths, evidence_paths = [] }, { files }) {
      const changed = matching(paths, files);
      if (changed.length === 0 || matching(evidence_paths, files).length > 0) return [];
      return [...changed.map((path) => `${path} changed`), `nothing changed in ${list(evidence_paths)}`];
    },
  },

  cross_boundary_change: {
    needs: [['boundaries']],
    reasons({ boundaries = {}, min_boundaries = 2 }, { files }) {
      const crossed = Object.entries(boundaries).flatMap(([name, globs]) => {
        const changed = matching(globs, files);
        return changed.length > 0 ? [`${name} changed: ${list(changed)}`] : [];
      });
      return crossed.length >= min_boundaries ? crossed : [];
    },
  },
};

export const readReviewTriggers = (text: string, name: string) =>
  readTriggers({ key: 'review_triggers', schema, rules }, text, name);

/** The triggers that fire. Any one of them, whatever its action, calls for a person. */
export const firedReviewTriggers = (triggers: ReviewTriggers, change: ReviewedChange) => fire(rules, triggers, change);
