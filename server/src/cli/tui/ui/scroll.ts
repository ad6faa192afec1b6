import { clamp } from 'es-toolkit/math';
import type { Area } from './area.js';
import { stepKeys } from './cursor.js';
import type { Line } from './line.js';
import type { Binding } from './view.js';

/** A text in a box, which may be too long for it. It is laid out again only for another width. */
export class Scroll {
  /** Whether its last line has been on the screen. */
  hasShownEnd = false;
  private top = 0;
  private height = 0;
  private laid?: { width: number; lines: Line[] };

  constructor(private layOut: (width: number) => Line[]) {}

  replace(layOut: (width: number) => Line[]): void {
    this.layOut = layOut;
    this.laid = undefined;
  }

  /** Its lines, in a box of this width. */
  linesIn(width: number): Line[] {
    if (this.laid?.width !== width) this.laid = { width, lines: this.layOut(width - 4) };
    return this.laid.lines;
  }

  bindings(): Binding[] {
    return stepKeys((by) => this.step(by), this.height - 1);
  }

  draw(area: Area, title: Line): void {
    const lines = this.linesIn(area.width);
    this.height = area.height - 2;
    this.step(0);
    const end = this.top + this.height;
    const isAtEnd = end >= lines.length;
    this.hasShownEnd ||= isAtEnd;
    const note = isAtEnd ? undefined : `↓ ${lines.length - end} more`;
    area.frame({ title, note, tone: 'focus' }).padded.write(lines.slice(this.top, end));
  }

  private step(by: number): void {
    this.top = clamp(this.top + by, 0, Math.max(0, (this.laid?.lines.length ?? 0) - this.height));
  }
}
