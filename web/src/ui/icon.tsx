const RING = 'M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0';

const PATHS = {
  met: `${RING}M5.5 8.2l1.8 1.8 3.2-3.8`,
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  stale: `${RING}M8 5v3l2 1.3`,
  waived: `${RING}M5.5 8h5`,
  attached: 'M4 2h5l3 3v9H4zM9 2v3h3',
  open: RING,
  running: 'M14 8a6 6 0 1 1-6-6',
  attention: `${RING}M8 5v3.3M8 10.9v.1`,
  close: 'M4 4l8 8M12 4l-8 8',
  plus: 'M8 3.5v9M3.5 8h9',
  right: 'M6.5 4.5L10 8l-3.5 3.5',
  down: 'M4.5 6.5L8 10l3.5-3.5',
  forward: 'M3 8h10M9.5 4.5L13 8l-3.5 3.5',
  sluice: 'M3 2.5v11M8 2.5V8M13 2.5v11',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, className = '' }: { name: IconName; className?: string }) {
  return (
    <svg
      aria-hidden
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      strokeWidth={1.5}
      strokeLinecap="round"
      strokeLinejoin="round"
      className={`size-3.5 shrink-0 ${name === 'running' ? 'motion-safe:animate-spin' : ''} ${className}`}
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
