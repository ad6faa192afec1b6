import type { Card } from './card.operations';

const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export const usageInWords = ({ seconds, tokens, usd }: Card['usage']) =>
  [
    seconds < 60 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`,
    tokens === null ? 'tokens unknown' : `${COMPACT.format(tokens)} tokens`,
    usd === null ? 'cost unknown' : usd < 0.01 ? 'under $0.01' : `$${usd.toFixed(2)}`,
  ].join(' · ');
