import { fit, span, widthOfLine, wrap, type Line, type Span, type Tone } from './line.js';

/** What is to be on the screen. In each row, later strokes cover earlier ones. */
export interface Picture {
  rows: { x: number; spans: Span[] }[][];
  cursor?: { x: number; y: number };
}

interface Frame {
  title: Line;
  /** In the lower edge. */
  note?: string;
  tone?: Tone;
}

/** A rectangle of a picture. Nothing that is drawn in it leaves it. */
export class Area {
  constructor(
    readonly picture: Picture,
    readonly width: number,
    readonly height: number,
    private readonly x = 0,
    private readonly y = 0,
  ) {}

  static whole = (width: number, height: number) =>
    new Area({ rows: Array.from({ length: height }, () => []) }, width, height);

  part(x: number, y: number, width = this.width - x, height = this.height - y): Area {
    const room = [Math.min(width, this.width - x), Math.min(height, this.height - y)] as const;
    return new Area(this.picture, Math.max(0, room[0]), Math.max(0, room[1]), this.x + x, this.y + y);
  }

  bottom(height: number): Area {
    return this.part(0, Math.max(0, this.height - height));
  }

  middle(width: number, height: number): Area {
    const margin = (whole: number, taken: number) => Math.max(0, (whole - taken) >> 1);
    return this.part(margin(this.width, width), margin(this.height, height), width, height);
  }

  columns(count: number): Area[] {
    const edge = (index: number) => Math.round((this.width * index) / count);
    return Array.from({ length: count }, (_, index) => this.part(edge(index), 0, edge(index + 1) - edge(index)));
  }

  write(lines: Line[]): void {
    for (const [row, line] of lines.slice(0, this.height).entries())
      this.picture.rows[this.y + row]?.push({ x: this.x, spans: fit(line, this.width) });
  }

  /** An empty or failed state, in the middle. */
  say(text: string, tone: Tone = 'muted'): void {
    const lines = wrap(text, Math.min(this.width - 2, 64), tone);
    this.middle(Math.max(...lines.map(widthOfLine)), lines.length).write(lines);
  }

  /** Mutes all that is drawn so far, for a dialog to stand out from. */
  fade(): void {
    for (const stroke of this.picture.rows.flat()) stroke.spans = stroke.spans.map(({ text }) => span('muted', text));
  }

  putCursor(x: number, y: number): void {
    this.picture.cursor = { x: this.x + x, y: this.y + y };
  }

  /** Covers the area with an empty box, and returns the inside of that. */
  frame({ title, note, tone = 'muted' }: Frame): Area {
    const inside = Math.max(0, this.width - 2);
    const label = (line: Line) => fit([' ', ...line, ' '], Math.min(widthOfLine(line) + 2, inside));
    const rule = (beside: Line) => span(tone, '─'.repeat(inside - widthOfLine(beside)));
    const [top, foot] = [label(title), note ? label([span('muted', note)]) : []];
    const side = [span(tone, `│${' '.repeat(inside)}│`)];
    this.write([
      [span(tone, '╭'), ...top, rule(top), span(tone, '╮')],
      ...Array.from({ length: this.height - 2 }, () => side),
      [span(tone, '╰'), rule(foot), ...foot, span(tone, '╯')],
    ]);
    return this.part(1, 1, inside, this.height - 2);
  }

  /** With a column free at each side. */
  get padded(): Area {
    return this.part(1, 0, this.width - 2);
  }
}
