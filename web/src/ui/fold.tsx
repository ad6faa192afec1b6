import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';

interface Props {
  summary: ReactNode;
  /** Opens it when this becomes true. Only the reader closes it. */
  open?: boolean;
  children: ReactNode;
}

/** Its children are not mounted while it is closed. */
export function Fold({ summary, open = false, children }: Props) {
  const [state, setState] = useState({ asked: open, isOpen: open });
  if (state.asked !== open) setState({ asked: open, isOpen: open || state.isOpen });
  const { isOpen } = state;
  return (
    <div>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setState({ asked: open, isOpen: !isOpen })}
        className="-mx-1.5 flex w-[calc(100%+0.75rem)] cursor-pointer items-start gap-2 rounded-md px-1.5 py-0.5 text-left hover:bg-ink/4"
      >
        {summary}
        <ChevronRight className={`mt-0.75 -ml-1 text-muted ${isOpen ? 'rotate-90' : ''}`} />
      </button>
      {isOpen && <div className="mt-1 mb-2">{children}</div>}
    </div>
  );
}
