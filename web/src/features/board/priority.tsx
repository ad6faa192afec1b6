import { ArrowDown, ArrowUp, Flame, Minus } from 'lucide-react';
import type { ReactNode } from 'react';

const ICONS: Record<string, ReactNode> = {
  urgent: <Flame className="text-ink" />,
  high: <ArrowUp />,
  medium: <Minus />,
  low: <ArrowDown />,
};

/** Highest first, as the rows of a menu. */
export const PRIORITIES = Object.entries(ICONS).map(([value, icon]) => ({
  value,
  icon,
  label: value.charAt(0).toUpperCase() + value.slice(1),
}));

export const USUAL_PRIORITY = 'medium';

export function Priority({ priority }: { priority: string }) {
  if (priority === USUAL_PRIORITY) return null;
  const name = `${priority} priority`;
  return (
    <span role="img" aria-label={name} title={name} className="*:size-3">
      {ICONS[priority]}
    </span>
  );
}
