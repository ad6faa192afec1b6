import type { Arrival } from '../../infra/git/merges.js';
import type { Card } from '../../protocol/card.js';
import type { Obstacle } from '../../protocol/commands/delivery.command.js';
import type { Combination, Landing } from '../../protocol/delivery.js';
import type { ChangedFile } from '../../protocol/facts.js';
import type { Board } from '../boards/board.js';

/** A card in the merge queue, and its proven commit. */
export interface Parcel {
  board: Board;
  card: Card;
  commit: string;
}

/** What the base would hold, and how that differs from what it holds. */
export interface Joined extends Omit<Combination, 'commit'> {
  files: ChangedFile[];
}

/** The way in which a combination that has passed its checks becomes the base. */
export interface Outlet {
  /** Whether a card that waits for CI or the forge is worth another look. Without this, it always is. */
  hasNews?(parcel: Parcel): Promise<boolean>;
  /** Puts the card's commit where CI sees it. */
  showToCi(parcel: Parcel): Promise<void>;
  /** It is asked before any check is paid for, and again and again while the card waits. */
  obstacleTo(parcel: Parcel, joined: Joined): Promise<Obstacle | null>;
  /** Moves the base, if it is still `onto`. An obstacle means that it did not. After a throw, nobody knows. */
  land(parcel: Parcel, combination: Combination & Joined): Promise<Obstacle | null>;
  /** The commit by which a call of `land`, however long ago, took the card into this base. */
  arrivalOf(parcel: Parcel, base: string): Promise<(Arrival & Pick<Landing, 'unproven'>) | null>;
}
