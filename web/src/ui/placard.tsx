import type { ReactNode } from 'react';
import { Button } from './button';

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
