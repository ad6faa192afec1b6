import { groupBy } from '../review/group-by';

const NAMES: Partial<Record<string, string>> = {
  Escape: 'Esc',
  Enter: '↵',
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
};

/** A key as its cap shows it. */
export const keyName = (key: string) => NAMES[key] ?? (/^[A-Z]$/.test(key) ? `⇧${key}` : key.toUpperCase());

/** Groups stand in the order of their first members. */
export const byGroup = <Member extends { group: string }>(members: Member[]) => [
  ...groupBy(members, ({ group }) => group),
];
