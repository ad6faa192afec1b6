import { emitKeypressEvents, type Key as Keypress } from 'node:readline';
import widthOf from 'fast-string-width';
import { onExit } from 'signal-exit';
import { Area, type Picture } from './area.js';
import type { Tone } from './line.js';
import type { Key } from './view.js';

const CSI = '\u001B[';
/** The other screen, with no wrapping at its edge, and with pastes marked as such. */
const ENTER = `${CSI}?1049h${CSI}?7l${CSI}?2004h`;
const LEAVE = `${CSI}0m${CSI}?2004l${CSI}?7h${CSI}?25h${CSI}?1049l`;
/** How long an Escape waits to see whether it starts another key. Node's half a second feels broken. */
const ESCAPE_MS = 40;

const COLOURS = { plain: 0, muted: 2, strong: 1, chosen: 7, focus: 36, accent: 33, good: 32, bad: 31 };
const STYLES: Record<Tone, number> = process.env.NO_COLOR
  ? { ...COLOURS, focus: 1, accent: 1, good: 0, bad: 1 }
  : COLOURS;

/** Terminals disagree about the width of emoji. Each span is put in its own column, so that no border moves. */
function codeOf(strokes: Picture['rows'][number]): string {
  let code = '';
  for (const { x, spans } of strokes) {
    let column = x + 1;
    for (const { text, tone } of spans) {
      const width = widthOf(text);
      if (width > 0) code += `${CSI}${column}G${CSI}0m${CSI}${width}X${CSI}${STYLES[tone]}m${text}`;
      column += width;
    }
  }
  return code;
}

function keyOf(text: string | undefined, press: Keypress): Key {
  const { name = '', ctrl, meta, shift } = press;
  if (name === 'escape') return { name, press };
  if (text !== undefined && !/\p{Cc}/u.test(text)) return { name: text === ' ' ? 'space' : text, text, press };
  if (name === 'enter') return { name: 'ctrl+j', press };
  const held = `${ctrl ? 'ctrl+' : ''}${meta ? 'alt+' : ''}${shift ? 'shift+' : ''}`;
  return { name: held + (name === 'return' ? 'enter' : name), press };
}

/** The screen and the keyboard. However the process ends, the terminal is left as it was found. */
export class Terminal {
  private isOurs = false;
  private shown: string[] = [];
  private pasted?: string;

  constructor(
    private readonly onKey: (key: Key) => void,
    private readonly redraw: () => void,
  ) {
    onExit(() => this.leave());
    // Of the interface that it expects, Node reads only this.
    emitKeypressEvents(process.stdin, { escapeCodeTimeout: ESCAPE_MS } as never);
    process.stdin.on('keypress', (text: string | undefined, press: Keypress) => this.hear(text, press));
    process.stdin.on('end', () => process.exit());
    process.stdout.on('resize', () => this.repaint());
  }

  enter(): void {
    this.isOurs = true;
    process.stdin.setRawMode(true).resume();
    process.stdout.write(ENTER);
    // The size may have changed while another program had the terminal.
    process.kill(process.pid, 'SIGWINCH');
    this.repaint();
  }

  /** Lets another program have the terminal. */
  async lend<Result>(use: () => Promise<Result>): Promise<Result> {
    this.leave();
    try {
      return await use();
    } finally {
      this.enter();
    }
  }

  /** Stops the job as Ctrl+Z would, and goes on from here after `fg`. */
  suspend(): void {
    this.leave();
    process.kill(0, 'SIGTSTP');
    this.enter();
  }

  repaint(): void {
    this.shown = [];
    this.redraw();
  }

  /** Writes only the rows that have changed. */
  paint(draw: (area: Area) => void): void {
    if (!this.isOurs) return;
    const area = Area.whole(process.stdout.columns || 80, process.stdout.rows || 24);
    draw(area);
    const { rows, cursor } = area.picture;
    const codes = rows.map((strokes, y) => `${CSI}${y + 1}H${CSI}0m${CSI}2K${codeOf(strokes)}`);
    const changed = codes.filter((code, y) => code !== this.shown[y]).join('');
    const caret = cursor ? `${CSI}${cursor.y + 1};${cursor.x + 1}H${CSI}?25h` : '';
    this.shown = codes;
    process.stdout.write(`${CSI}?2026h${CSI}?25l${changed}${caret}${CSI}?2026l`);
  }

  private leave(): void {
    if (!this.isOurs) return;
    this.isOurs = false;
    process.stdout.write(LEAVE);
    process.stdin.setRawMode(false).pause();
  }

  /** A paste is one key, so that its letters are never taken for commands. */
  private hear(text: string | undefined, press: Keypress): void {
    if (press.name === 'paste-start') {
      this.pasted = '';
    } else if (this.pasted === undefined) {
      this.onKey(keyOf(text, press));
    } else if (press.name === 'paste-end') {
      this.onKey({ name: 'paste', text: this.pasted, press });
      this.pasted = undefined;
    } else {
      this.pasted += text ?? '';
    }
  }
}
