import { Circle, CircleAlert, CircleCheck, CircleMinus, CircleX, Clock, File } from 'lucide-react';
import { Spinner } from './spinner';

/** The outcomes of a check that say nothing of the change, in words. */
export const BLAMELESS: Partial<Record<string, string>> = {
  base_red: 'base already red',
  base_unready: 'base cannot be set up',
  fault: 'machine fault',
};

const LOOKS = [
  { icon: <CircleCheck className="text-good" />, states: ['met', 'pass', 'approved', 'completed', 'finished'] },
  {
    icon: <CircleX className="text-bad" />,
    states: [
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
  },
  { icon: <Clock />, states: ['stale', 'queued'] },
  { icon: <Spinner />, states: ['running', 'in_progress'] },
  {
    icon: <CircleAlert />,
    states: [
      ...Object.keys(BLAMELESS),
      'warning',
      'unknown',
      'not_signed_in',
      'provider_error',
      'usage_limit',
      'machine_fault',
    ],
  },
  { icon: <CircleMinus />, states: ['waived'] },
  { icon: <File />, states: ['attached'] },
];

/** The state of a gate, proof, check, run or tool call, sized to lead a line of text. */
export function StateIcon({ state }: { state: string }) {
  return (
    <span role="img" aria-label={state} className="flex h-5 shrink-0 items-center text-muted">
      {LOOKS.find(({ states }) => states.includes(state))?.icon ?? <Circle />}
    </span>
  );
}
