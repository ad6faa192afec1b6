import type { CiVerdict } from './facts.js';
import { clip, list } from './text.js';

/** The newest result under one name, of a forge's checks on one commit. */
export interface KeptCheck {
  id: string;
  name: string;
  state: 'pending' | 'passed' | 'failed' | 'cancelled';
  summary: string;
  url: string | null;
  /** The end of its log, if it has failed and the forge keeps one. */
  log: string | null;
  /** Whether this result, or an earlier one on the commit, was a failure. */
  hasFailed: boolean;
}

export const isFlakyCheck = ({ state, hasFailed }: KeptCheck) => state === 'passed' && hasFailed;

/** How many failed checks are quoted. The others are named. */
export const FAILURES_QUOTED = 5;

const namesOf = (checks: KeptCheck[]) => list(checks.map(({ name }) => clip(name, 100)));

/** Null if the forge has no check on the commit. A cancelled one says nothing of the change, so it is still awaited. */
export function judgeChecks(checks: KeptCheck[]): CiVerdict | null {
  if (checks.length === 0) return null;
  const failed = checks.filter(({ state }) => state === 'failed');
  if (failed.length > 0) {
    const quoted = failed
      .slice(0, FAILURES_QUOTED)
      .map(({ name, summary, url, log }) => [`${name}: ${summary || 'failed'}`, url, log].filter(Boolean).join('\n'));
    return { state: 'failed', summary: `Failed on the forge: ${namesOf(failed)}.`, output: quoted.join('\n\n') };
  }
  const awaited = checks
    .filter(({ state }) => state !== 'passed')
    .map(({ name, state }) => (state === 'cancelled' ? `${name} (cancelled, so run it again)` : name));
  if (awaited.length > 0) return { state: 'awaited', awaited };
  return { state: 'passed', summary: `Passed on the forge: ${namesOf(checks)}.`, flaky: checks.some(isFlakyCheck) };
}

/** Either source is enough by itself. Where both have spoken, both must pass. */
export function together(one: CiVerdict, other: CiVerdict): CiVerdict {
  if (one.state === 'failed' && other.state === 'failed') {
    return { state: 'failed', summary: `${one.summary} ${other.summary}`, output: `${one.output}\n\n${other.output}` };
  }
  if (one.state === 'passed' && other.state === 'passed') {
    return { state: 'passed', summary: `${one.summary} ${other.summary}`, flaky: one.flaky || other.flaky };
  }
  const both = [one, other];
  const awaited = both.flatMap((verdict) => (verdict.state === 'awaited' ? verdict.awaited : []));
  return both.find(({ state }) => state === 'failed') ?? { state: 'awaited', awaited };
}
