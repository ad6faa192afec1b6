export function Logo({ className = 'size-4' }: { className?: string }) {
  return (
    <svg aria-hidden viewBox="0 0 16 16" className={`shrink-0 stroke-current ${className}`}>
      <path d="M3 2.5v11M8 2.5V8M13 2.5v11" strokeWidth={1.75} strokeLinecap="round" />
    </svg>
  );
}
