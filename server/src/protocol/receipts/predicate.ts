import { pick } from 'es-toolkit';
import type { Signature } from '../actor.js';
import type { Card } from '../card.js';
import type { CriteriaDetail } from '../criteria.js';
import type { Landing } from '../delivery.js';
import type { CheckEvidence, Evidence } from '../evidence.js';
import type { CiVerdict } from '../facts.js';
import { isFlakyCheck, type KeptCheck } from '../forge-checks.js';
import { customSectionsOf } from '../sections.js';
import { digestsOf } from '../planning.js';
import { digest } from '../text.js';
import type { Waiver } from '../waiver.js';
import type { LandedCommit } from './statement.js';
import type { Delivered, Witnesses } from './witnesses.js';

/** As much of a fitness report as a receipt tells. It tells no output, which may hold anything. */
export interface Report {
  dimensions?: { results: { name: string; state: string; hard_gate: boolean; value?: number; reused?: boolean }[] }[];
}

/** Empty if the commands could not be run. */
export type CheckDetail = Report & Partial<CriteriaDetail>;

/** All that is known of a landed card. */
export interface Dossier extends Witnesses {
  card: Card;
  landing: Landing;
  landed: LandedCommit;
  delivered: Delivered;
  repository: { url: string | null; branch: string };
  details: ReadonlyMap<Evidence, CheckDetail>;
  /** The rules of the base before the landing, if they can be read. */
  policy: { digest: string; commands: ReadonlyMap<string, string> } | null;
  ci: { verdict: CiVerdict | null; reports: { by: string; at: number; report: Report }[]; checks: KeptCheck[] };
  reviewingRun: { agent: string | null; model: string | null } | null;
  /** Every waiver that the card was ever given, oldest first. One may have opened a gate before it was revoked. */
  granted: Waiver[];
  /** Oldest first. */
  planApprovals: { by: Signature; at: number; revision: number; digests: Record<string, string> }[];
}

export type Predicate = ReturnType<typeof predicateOf>;

// eslint-disable-next-line no-restricted-globals -- it spells a given time, and reads no clock
const iso = (time: number) => new Date(time).toISOString();

export function predicateOf(dossier: Dossier) {
  const { card, landing, landed, delivered, review, approval } = dossier;
  const { story = null } = card.sections;
  return {
    card: pick(card, ['id', 'title']),
    repository: dossier.repository,
    story,
    storyDigest: story && digest(JSON.stringify(story)),
    sections: Object.entries(customSectionsOf(card.sections)).map(([name, value]) => ({
      name,
      digest: digest(JSON.stringify(value)),
    })),
    policy: policyOf(dossier),
    change: pick(delivered, ['commit', 'tree']),
    checks: dossier.checks.map(({ record, flaky }) => checkOf(record, flaky, dossier)),
    ci: ciOf(dossier),
    reviewer: review
      ? { ...signerOf(review), agent: null, model: null, ...dossier.reviewingRun, outcome: review.outcome }
      : null,
    approver: approval ? signerOf(approval) : null,
    ...(dossier.planApprovals.length > 0 && { planApprovals: planApprovalsOf(dossier) }),
    otherVerdicts: dossier.otherVerdicts.map((one) => ({ ...signerOf(one), ...pick(one, ['kind', 'outcome']) })),
    waivers: waiversOf(dossier),
    superseded: dossier.superseded,
    landing: {
      ...landed,
      ...pick(landing, ['method', 'by']),
      at: iso(landing.at),
      pullRequest: card.pullRequest?.state === 'merged' ? pick(card.pullRequest, ['number', 'url']) : null,
    },
    unproven: landing.unproven,
  };
}

const signerOf = ({ by, at, commit }: Evidence) => ({ ...by, commit, at: iso(at) });

function planApprovalsOf({ card, planApprovals }: Dossier) {
  const landed = digestsOf(card.sections);
  return planApprovals.map(({ by, at, revision, digests }) => ({
    ...by,
    at: iso(at),
    revision,
    sections: Object.entries(digests).map(([name, digest]) => ({
      name,
      digest,
      changedSince: landed[name] !== digest,
    })),
  }));
}

/** Evidence names its rules by digest alone. Their base is named only where it is known to have had those rules. */
function policyOf({ checks, review, approval, landing, policy }: Dossier) {
  const newest = checks.at(-1)?.record;
  const digest = (newest ?? approval ?? review)?.policy;
  if (!digest) return null;
  const wasReadThere = newest?.forLanding && landing.unproven === null;
  return { digest, base: wasReadThere || policy?.digest === digest ? landing.onto : null };
}

function checkOf(record: CheckEvidence, flaky: boolean, { details, policy }: Dossier) {
  const detail = details.get(record) ?? {};
  const commands = policy?.digest === record.policy ? policy.commands : undefined;
  return {
    gate: record.kind,
    of: record.forLanding ? 'combination' : 'commit',
    ...pick(record, ['commit', 'tree', 'policy', 'outcome']),
    flaky,
    at: iso(record.at),
    metrics: metricsIn(detail).map((metric) => ({ ...metric, command: commands?.get(metric.name) })),
    verify: (detail.criteria ?? []).map(({ criterion, command, green, red }) => ({
      criterion,
      command,
      withChange: green.outcome,
      withoutChange: red?.outcome ?? null,
      reused: detail.reused,
    })),
  };
}

const metricsIn = ({ dimensions = [] }: Report) =>
  dimensions
    .flatMap(({ results }) => results)
    .map(({ name, state, hard_gate, value, reused }) => ({ name, state, hardGate: hard_gate, value, reused }));

function ciOf({ ci: { verdict, reports, checks } }: Dossier) {
  if (reports.length + checks.length === 0) return null;
  return {
    outcome: verdict?.state ?? null,
    flaky: verdict?.state === 'passed' && verdict.flaky,
    checks: checks.map((check) => ({ ...pick(check, ['name', 'state']), flaky: isFlakyCheck(check) })),
    reports: reports.map(({ by, at, report }) => ({ by, at: iso(at), metrics: metricsIn(report) })),
  };
}

function waiversOf({ card, granted }: Dossier) {
  const keyOf = ({ kind, name }: Waiver) => `${kind} ${name}`;
  const held = new Set(card.waivers.map(keyOf));
  const newest = new Map(granted.map((waiver) => [keyOf(waiver), waiver]));
  const stands = (waiver: Waiver) => held.has(keyOf(waiver)) && newest.get(keyOf(waiver)) === waiver;
  return granted.map((waiver) => ({ ...waiver, revoked: !stands(waiver) }));
}
