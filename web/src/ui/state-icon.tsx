import { Icon, type IconName } from './icon';

const STATES: Partial<Record<IconName, string[]>> = {
  met: ['met', 'pass', 'approved', 'completed', 'finished'],
  failed: ['failed', 'fail', 'rejected', 'incomplete', 'crashed', 'gave_up', 'failed_to_start'],
  stale: ['stale', 'queued'],
  running: ['running', 'in_progress'],
  attention: ['fault', 'warning', 'unknown'],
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
