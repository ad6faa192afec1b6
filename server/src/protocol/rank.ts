// A rank is a card's place in its lane: a list of numbers, written so that it sorts as text. Where two neighbours leave
// no number between them, the rank takes one more. So no drop ever changes another card, or outdates a cursor.

const DIGITS = 12;
const END = 16 ** DIGITS;
/** With nothing on one side, a fixed step leaves room for many more drops than halving would. */
const STEP = 2 ** 32;

/** Postgres indexes about 2,700 bytes. Only drops that each fall between the last two come near it, after some 6,000. */
const MAX_LENGTH = 2400;

export const RANK = new RegExp(`^[0-9a-f]{1,${MAX_LENGTH}}$`);

/** The ranks on either side of a place in a lane. */
export interface Gap {
  above?: string;
  below?: string;
}

const read = (rank = '') => (rank.match(new RegExp(`.{1,${DIGITS}}`, 'g')) ?? []).map((part) => parseInt(part, 16));
const write = (parts: number[]) => parts.map((part) => part.toString(16).padStart(DIGITS, '0')).join('');

/** Last in any lane, since a rank begins with a time that has passed. Its card's number keeps it from tying. */
export const lastRank = (cardNumber: number, now: number) => write([now, cardNumber]);

/** Undefined if the gap can be split no further. */
export function rankIn({ above, below }: Gap, cardNumber: number, now: number): string | undefined {
  const last = lastRank(cardNumber, now);
  if (below === undefined && (above ?? '') < last) return last;
  const low = read(above);
  const high = below === undefined ? [(low[0] ?? 0) + 1] : read(below);
  const rank = write([...between(low, high), cardNumber]);
  return rank.length <= MAX_LENGTH ? rank : undefined;
}

/** An empty list is no bound. The result is never the start of `high`, so it may be lengthened. */
function between([low, ...lower]: number[], [high, ...higher]: number[]): number[] {
  if (low === undefined) {
    if (high === undefined) return [END / 2];
    if (high > 1) return [high > 2 * STEP ? high - STEP : Math.floor(high / 2)];
    return [0, ...between([], high === 0 ? higher : [])];
  }
  if (high === undefined) return low + STEP < END ? [low + STEP] : [low, ...between(lower, [])];
  if (high - low > 1) return [Math.floor((low + high) / 2)];
  return [low, ...between(lower, low === high ? higher : [])];
}
