import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { Spinner } from './spinner';

/** Fills a screen or a panel that has nothing else to show. */
export function Placard({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-3 p-6 text-center text-balance text-muted">
      <h2 className="text-base font-semibold text-ink">{title}</h2>
      {children}
    </div>
  );
}

export function Failure({ title, message, retry }: { title: string; message: string; retry: () => void }) {
  return (
    <Placard title={title}>
      <p role="alert">{message}</p>
      <Button onClick={retry}>Try again</Button>
    </Placard>
  );
}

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

export const OfflineBanner = () => <Banner>Offline. What you see may be out of date. Reconnecting…</Banner>;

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
