import serializing from '@xterm/addon-serialize';
import headless from '@xterm/headless';
import { Backlog } from '../../protocol/terminals/backlog.js';
import { Sieve } from '../../protocol/terminals/sieve.js';
import { TERMINAL_LIMITS, type Frame, type Size } from '../../protocol/terminals/terminal.js';

/** In characters. With a colour for every cell, the scrollback could take hundreds of megabytes. */
const MAX_WHOLE = 2 * 1024 * 1024;

/** The addon leaves these out: whether the cursor shows, and how the mouse is reported. */
const OTHER_MODES = [25, 1006];

/** What a program has drawn. It alone answers the program's questions, so they get one answer however many people look. */
export class Screen {
  readonly backlog = new Backlog();
  private readonly terminal;
  private readonly serializer = new serializing.SerializeAddon();
  private readonly sieve = new Sieve();
  private readonly modes = new Map<number, string>();
  private margins = '';

  constructor(size: Size, answer: (keys: string) => void) {
    const options = { ...size, scrollback: TERMINAL_LIMITS.scrollbackLines, allowProposedApi: true };
    this.terminal = new headless.Terminal({ ...options, logLevel: 'off' });
    this.terminal.loadAddon(this.serializer);
    this.terminal.onData(answer);
    this.noteWhatIsLeftOut();
  }

  /** Settles once it is drawn, and in the backlog. */
  draw(output: string): Promise<void> {
    const { shown, heard } = this.sieve.sift(output);
    return this.inTurn(heard, () => this.backlog.add({ ...this.size, data: shown }));
  }

  resize({ cols, rows }: Size): Promise<void> {
    return this.inTurn('', () => {
      this.terminal.resize(cols, rows);
      this.backlog.add({ cols, rows, data: '' });
    });
  }

  /** Settles once all that came before is drawn. */
  settled(): Promise<void> {
    return this.inTurn('');
  }

  whole(scrollback = TERMINAL_LIMITS.scrollbackLines): Frame {
    const drawn = this.serializer.serialize({ scrollback });
    if (drawn.length > MAX_WHOLE && scrollback > 0) return this.whole(Math.floor(scrollback / 4));
    // Setting the margins moves the cursor.
    const data = drawn + [...this.modes.values()].join('') + (this.margins && `\x1b7${this.margins}\x1b8`);
    return { ...this.size, data, isWhole: true, position: this.backlog.position };
  }

  private get size(): Size {
    return { cols: this.terminal.cols, rows: this.terminal.rows };
  }

  /** `then` runs before anything later is drawn, which keeps the screen and the backlog in step. */
  private inTurn(text: string, then?: () => void): Promise<void> {
    return new Promise((resolve) => this.terminal.write(text, () => resolve(then?.())));
  }

  /** Each handler answers false, which leaves the sequence to the terminal. */
  private noteWhatIsLeftOut(): void {
    const { parser, buffer } = this.terminal;
    const forgetMargins = () => (this.margins = '');
    const reset = () => {
      this.modes.clear();
      forgetMargins();
      return false;
    };
    for (const final of ['h', 'l']) {
      parser.registerCsiHandler({ prefix: '?', final }, (named) => {
        for (const mode of OTHER_MODES) if (named.includes(mode)) this.modes.set(mode, `\x1b[?${mode}${final}`);
        return false;
      });
    }
    parser.registerCsiHandler({ final: 'r' }, (lines) => {
      this.margins = lines.length > 1 ? `\x1b[${lines.join(';')}r` : '';
      return false;
    });
    parser.registerEscHandler({ final: 'c' }, reset);
    parser.registerCsiHandler({ intermediates: '!', final: 'p' }, reset);
    this.terminal.onResize(forgetMargins);
    buffer.onBufferChange(forgetMargins);
  }
}
