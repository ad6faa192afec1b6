import type { ReactNode } from 'react';

/** The way on, which stays in view below a list of any length. */
export function StepFooter({ children }: { children: ReactNode }) {
  return (
    <div className="sticky bottom-0 -mx-1 flex flex-wrap items-center gap-x-2 gap-y-3 bg-page px-1 py-3 [&>:is(p,ul)]:basis-full">
      {children}
    </div>
  );
}
