import type { ReactNode } from 'react';

/** One fact of a card's delivery. `aside` stands at the end of its first line. */
export function Line({ icon, aside, children }: { icon: ReactNode; aside?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex gap-2">
      <span className="flex h-5 shrink-0 items-center text-muted">{icon}</span>
      <div className="min-w-0 flex-1">{children}</div>
      {aside && <span className="flex h-5 max-w-[40%] items-center gap-2 text-xs text-muted">{aside}</span>}
    </div>
  );
}
