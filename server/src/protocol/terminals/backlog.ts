import { sumBy, takeWhile } from 'es-toolkit';
import type { Frame, Size } from './terminal.js';

/** In characters. A reader that is further behind is given the whole screen instead. */
const KEPT = 256 * 1024;
const PIECE_COST = 32;

export interface Piece extends Size {
  data: string;
}

/** The newest output, for readers that follow it. A position counts the pieces that there have been. */
export class Backlog {
  private cost: number;

  constructor(
    readonly pieces: Piece[] = [],
    public position = 0,
  ) {
    this.cost = sumBy(pieces, costOf);
  }

  add(piece: Piece): void {
    this.pieces.push(piece);
    this.position++;
    this.cost += costOf(piece);
    while (this.cost > KEPT) this.cost -= sumBy(this.pieces.splice(0, 1), costOf);
  }

  /** What follows a position, up to a change of size. Undefined if that is no longer here, or there is none. */
  after(position: number): Frame | undefined {
    const start = this.pieces.length - (this.position - position);
    const first = this.pieces[start];
    if (!first) return undefined;
    const { cols, rows } = first;
    const alike = takeWhile(this.pieces.slice(start), (piece) => piece.cols === cols && piece.rows === rows);
    const data = alike.map((piece) => piece.data).join('');
    return { data, cols, rows, isWhole: false, position: position + alike.length };
  }
}

const costOf = ({ data }: Piece) => data.length + PIECE_COST;
