import type { Brief, Strip } from './board.operations';
import { welcomeOf } from './welcome';

const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });
const ENDINGS: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

/** What is happening to a card, or else what stands between it and the next lane. `turn` is its place in the queue. */
export function statusLine(
  card: Brief,
  strip: Strip | undefined,
  turn: number | undefined,
  nameOf: (lane: string) => string,
): string | undefined {
  if (turn && !card.attention) return `${turn}${ENDINGS[ORDINALS.select(turn)] ?? 'th'} in the queue`;
  if (card.activity) return card.activity;

  const next = strip?.moves.find(({ needsReason }) => !needsReason)?.to;
  if (!strip || !next) return undefined;
  const { kind, text } = welcomeOf(strip, next);
  if (kind === 'open') return `Ready for ${nameOf(next)}`;
  return kind === 'checks' ? 'Ready for its checks' : text;
}
