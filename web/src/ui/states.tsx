import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Spinner } from './spinner';
import { useOutage } from './use-outage';

// They have a file without icons, since Next gives the crash page its own copy of all that it imports.
export { Failure, Placard } from './placard';

export function Loading({ what }: { what: string }) {
  return (
    <p role="status" className="m-auto flex items-center gap-2 py-2 text-muted">
      <Spinner /> Loading {what}…
    </p>
  );
}

export function Banner({ children }: { children: ReactNode }) {
  return (
    <p role="status" className="flex items-center gap-2 border-b bg-sunken px-4 py-1.5 text-xs text-muted">
      <CircleAlert />
      <span>{children}</span>
    </p>
  );
}

export function OfflineBanner() {
  const cause = useOutage() ?? 'Reconnecting…';
  return <Banner>Offline. What you see may be out of date. {cause}</Banner>;
}

export function Alert({ message }: { message: string | undefined }) {
  if (!message) return null;
  return (
    <p role="alert" className="text-xs whitespace-pre-wrap text-bad">
      {message}
    </p>
  );
}

export function Command({ children }: { children: string }) {
  return <code className="rounded-md border bg-raised px-3 py-1.5 text-ink select-all">{children}</code>;
}
