import type { FromSchema } from 'json-schema-to-ts';
import { parseJson } from '../../protocol/documents/json.js';
import { Schema, TEXT } from '../../protocol/documents/schema.js';
import { COMMON_KEYS, fire, LIMIT, LIST, matching, overLimit, pathsChanged, readTriggers } from './trigger.js';
import type { Rule, Triggers } from './trigger.js';

export const RELEASE_TRIGGERS = 'release-triggers.yaml';

const TRIGGER = {
  type: 'object',
  required: ['type'],
  properties: {
    ...COMMON_KEYS,
    apply_to: LIST,
    patterns: LIST,
    group_by: LIST,
    max_size_bytes: LIMIT,
    max_file_count: LIMIT,
    max_growth_percent: LIMIT,
    min_growth_bytes: LIMIT,
  },
} as const;

const ARTIFACT = {
  type: 'object',
  properties: {
    kind: { type: 'string' },
    path: { type: 'string' },
    size_bytes: LIMIT,
    file_count: LIMIT,
    entries: { type: ['array', 'null'], items: { type: 'object', required: ['path'], properties: { path: TEXT } } },
  },
} as const;

type ReleaseTrigger = FromSchema<typeof TRIGGER>;
type Artifact = FromSchema<typeof ARTIFACT>;

const schema = new Schema<{ release_triggers: ReleaseTrigger[] }>({
  type: 'object',
  required: ['release_triggers'],
  properties: { release_triggers: { type: 'array', items: TRIGGER } },
});

const manifestSchema = new Schema<{ manifest_path?: string; artifacts?: Artifact[] }>({
  type: 'object',
  properties: { manifest_path: { type: 'string' }, artifacts: { type: 'array', items: ARTIFACT } },
});

interface Release {
  files: readonly string[];
  artifacts: Artifact[];
  /** The artifacts of the release that growth is measured from. */
  baseline: Artifact[];
}

const rules: Record<string, Rule<ReleaseTrigger, Release>> = {
  manifest_missing: {
    needs: [],
    reasons: (trigger, release) => (artifactsFor(trigger, release).length > 0 ? [] : ['the manifest has no artifacts']),
  },

  unexpected_file: {
    needs: [['patterns']],
    reasons: (trigger, release) =>
      artifactsFor(trigger, release).flatMap((artifact) => {
        const paths = (artifact.entries ?? []).map(({ path }) => path);
        return matching(trigger.patterns, paths).map((path) => `${nameOf(artifact)} holds ${path}`);
      }),
  },

  artifact_size_delta: {
    needs: [['max_size_bytes', 'max_file_count', 'max_growth_percent']],
    reasons: (trigger, release) =>
      artifactsFor(trigger, release).flatMap((artifact) => [
        ...overLimit(`bytes in ${nameOf(artifact)}`, artifact.size_bytes ?? 0, trigger.max_size_bytes),
        ...overLimit(`files in ${nameOf(artifact)}`, artifact.file_count ?? 0, trigger.max_file_count),
        ...overgrown(trigger, artifact, release.baseline),
      ]),
  },

  release_boundary_change: pathsChanged,
  capability_change: pathsChanged,
};

const nameOf = ({ path, kind }: Artifact) => path ?? kind ?? 'an artifact';

const plain = (value: unknown) => (typeof value === 'string' ? value.trim().toLowerCase() : (value ?? null));

const artifactsFor = ({ apply_to: kinds = [] }: ReleaseTrigger, { artifacts }: Release) =>
  artifacts.filter(({ kind }) => kinds.length === 0 || kinds.map(plain).includes(plain(kind)));

function overgrown(trigger: ReleaseTrigger, artifact: Artifact, baseline: Artifact[]): string[] {
  const { group_by = [], max_growth_percent: most, min_growth_bytes: least } = trigger;
  const keys = ['kind', ...(group_by.length > 0 ? group_by : ['target', 'arch', 'channel'])].map((key) =>
    key.toLowerCase(),
  );
  const earlier = baseline.find((one) => keys.every((key) => plain(one[key]) === plain(artifact[key])));
  if (!earlier || typeof most !== 'number') return [];

  const [before, after] = [earlier.size_bytes ?? 0, artifact.size_bytes ?? 0];
  const isTooMuch = (after - before) * 100 > most * before && after - before >= (least ?? 0);
  return isTooMuch ? [`${nameOf(artifact)} grew from ${before} to ${after} bytes, by more than ${most}%`] : [];
}

export const readReleaseTriggers = (text: string, name: string) =>
  readTriggers({ key: 'release_triggers', schema, rules }, text, name);

export const readReleaseManifest = (text: string, name: string) => manifestSchema.read(parseJson(text, name));

export function judgeRelease(triggers: Triggers<ReleaseTrigger>, release: Release) {
  const fired = fire(rules, triggers, release);
  const asksFor = (action: string) => fired.some((trigger) => trigger.action === action);
  const blocked = asksFor('block_release');
  return { blocked, human_review_required: blocked || asksFor('require_human_review'), triggers: fired };
}
