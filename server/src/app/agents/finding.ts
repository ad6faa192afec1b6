import { Refusal } from '../../protocol/refusal.js';

/** One thing that `sluice doctor` looked at. Only `failed` needs a person, and it always has a remedy. */
export interface Finding {
  check: string;
  state: 'ok' | 'unknown' | 'unused' | 'failed';
  message: string;
  remedy: string | null;
}

export const found = (
  check: string,
  state: Exclude<Finding['state'], 'failed'>,
  message: string,
  remedy: string | null = null,
): Finding => ({ check, state, message, remedy });

export const failed = (check: string, message: string, remedy: string): Finding => ({
  check,
  state: 'failed',
  message,
  remedy,
});

const NO_WORKER = failed('workers', 'None is taking work.', 'Start one with: sluice worker');

/** Each names the worker that it is from. */
export function findingsIn(answers: { worker: string | null; answer: Finding[] | Refusal }[]): Finding[] {
  if (answers.length === 0) return [NO_WORKER];
  return answers.flatMap(({ worker, answer }) => {
    const findings = answer instanceof Refusal ? [failed('checkup', answer.message, "Read the worker's log.")] : answer;
    return findings.map((finding) => (worker ? { ...finding, check: `${finding.check} on ${worker}` } : finding));
  });
}
