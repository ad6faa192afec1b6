import { Icon, type IconName } from './icon';

/** The outcomes of a check that say nothing of the change, in words. */
export const BLAMELESS: Partial<Record<string, string>> = {
  base_red: 'base already red',
  base_unready: 'base cannot be set up',
  fault: 'machine fault',
};

const STATES: Partial<Record<IconName, string[]>> = {
  met: ['met', 'pass', 'approved', 'completed', 'finished'],
  failed: [
    'failed',
    'fail',
    'rejected',
    'incomplete',
    'crashed',
    'gave_up',
    'failed_to_start',
    'stalled',
    'looping',
    'no_tools',
    'timed_out',
    'over_budget',
  ],
  stale: ['stale', 'queued'],
  running: ['running', 'in_progress'],
  attention: [
    ...Object.keys(BLAMELESS),
    'warning',
    'unknown',
    'not_signed_in',
    'provider_error',
    'usage_limit',
    'machine_fault',
  ],
  waived: ['waived'],
  attached: ['attached'],
};

const COLOURS: Partial<Record<IconName, string>> = { met: 'text-good', failed: 'text-bad' };

/** The state of a gate, proof, check, run or tool call, sized to lead a line of text. */
export function StateIcon({ state }: { state: string }) {
  const name = (Object.keys(STATES) as IconName[]).find((icon) => STATES[icon]?.includes(state)) ?? 'open';
  return (
    <span role="img" aria-label={state} className="flex h-5 shrink-0 items-center">
      <Icon name={name} className={COLOURS[name] ?? 'text-muted'} />
    </span>
  );
}
