import type { ReactNode } from 'react';

export function Section({ title, note, children }: { title: string; note?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="space-y-2.5 border-t px-5 py-4">
      <div className="flex items-baseline gap-2">
        <h3 className="font-semibold">{title}</h3>
        {note && <span className="text-xs text-muted">{note}</span>}
      </div>
      {children}
    </section>
  );
}
