/** What an agent says that it has used. Null is unknown, which is not zero. */
export interface Reported {
  /** Input and output of every request, cached input included. */
  tokens: number | null;
  usd: number | null;
}

export interface Usage extends Reported {
  /** Time at work. Waiting for a check or a person does not count. */
  seconds: number;
}

export const NO_USAGE: Usage = { seconds: 0, tokens: null, usd: null };

const sum = (a: number | null, b: number | null) => (a === null && b === null ? null : (a ?? 0) + (b ?? 0));

export const plus = (a: Usage, b: Usage, times = 1): Usage => ({
  seconds: a.seconds + b.seconds * times,
  tokens: sum(a.tokens, b.tokens && b.tokens * times),
  usd: sum(a.usd, b.usd && b.usd * times),
});

export const minus = (a: Usage, b: Usage) => plus(a, b, -1);

/** As it is shown, without the noise of adding fractions. */
export const usageIn = ({ seconds, tokens, usd }: Usage): Usage => ({
  seconds: Number(seconds.toFixed(1)),
  tokens,
  usd: usd && Number(usd.toFixed(6)),
});

export const IN_WORDS = {
  minutes: (minutes: number) => `${Number(minutes.toPrecision(3))} minutes`,
  tokens: (tokens: number) => `${Math.round(tokens).toLocaleString('en')} tokens`,
  usd: (usd: number) => `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`,
};

export const usageInWords = ({ seconds, tokens, usd }: Usage) =>
  [
    seconds < 60 ? `${seconds} s` : IN_WORDS.minutes(seconds / 60),
    tokens === null ? 'tokens unknown' : IN_WORDS.tokens(tokens),
    usd === null ? 'cost unknown' : IN_WORDS.usd(usd),
  ].join(', ');
