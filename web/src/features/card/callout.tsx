import { CircleAlert, Clock } from 'lucide-react';
import { type ReactNode } from 'react';

export function Callout({ title, quiet = false, children }: { title: string; quiet?: boolean; children: ReactNode }) {
  const colours = quiet ? 'bg-sunken' : 'border-accent/45 bg-accent-wash';
  return (
    <section aria-label={title} className={`space-y-2 rounded-lg border p-3 ${colours}`}>
      <h3 className={`flex items-center gap-2 font-semibold ${quiet ? '' : 'text-accent'}`}>
        {quiet ? <Clock /> : <CircleAlert />} {title}
      </h3>
      {children}
    </section>
  );
}
