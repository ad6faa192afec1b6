import type { Card } from '../../protocol/card.js';
import type { Change } from '../../protocol/facts.js';
import type { Mask } from '../../protocol/secrets.js';
import type { Board } from '../boards/board.js';
import type { Policy } from '../boards/policy.js';
import type { Bench } from './bench.js';
import type { ResultStore } from './result.store.js';
import type { Setup } from './setup.js';

/** One commit of one card, and all that is needed to check it. */
export interface Examination {
  board: Board;
  card: Card;
  change: Pick<Change, 'commit' | 'tree' | 'base' | 'mergeBase' | 'baseTree' | 'files' | 'policy'>;
  /** The commit is the card's change joined with the base, for the merge queue. */
  forLanding?: true;
  policy: Policy;
  bench: Bench;
  setup: Setup;
  /** Aborts when the card no longer wants its checks. */
  signal: AbortSignal;
  store: ResultStore;
  /** Results for the store, by key. They are saved once the card has its verdict. */
  worthKeeping: [key: string, result: object][];
  mask: Mask;
  /** A key for a stored result. It also covers the copied files, which no tree holds. */
  keyOf: (...parts: unknown[]) => string;
}
