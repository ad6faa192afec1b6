import { Failure } from '../../output.js';
import type { Area } from './area.js';
import { drawHeader, hintsOf, keyList } from './chrome.js';
import { wrap, type Line, type Tone } from './line.js';
import { Sheet } from './sheet.js';
import { Terminal } from './terminal.js';
import { bind, quiet, type Binding, type Key, type Screen, type View } from './view.js';

const LEAST = { width: 40, height: 10 };
const MOST_NEWS_ROWS = 4;
/** An action that takes longer says that it is under way. */
const PATIENCE_MS = 300;

/** Holds the screens and what lies over them, hands each key to the topmost, and draws. */
export class Shell {
  readonly terminal = new Terminal(
    (key) => this.hear(key),
    () => this.redraw(),
  );
  screens: Screen[] = [];
  private screen?: Screen;
  /** From the lowest up, each with what to do when it closes. */
  private readonly layers = new Map<View, (() => void) | undefined>();
  private news?: { text: string; tone: Tone };
  private typed: Key[] = [];
  private isBusy = false;
  private isDue = false;

  /** `standing` is for the top right corner. */
  constructor(private readonly standing: () => Line) {}

  get isAsking(): boolean {
    return [...this.layers.keys()].some(({ isDialog }) => isDialog);
  }

  shows(view: View): boolean {
    return view === this.screen || this.layers.has(view);
  }

  show(screen: Screen | undefined): void {
    this.screen = screen;
    screen?.onShow?.();
    for (const view of this.layers.keys()) this.close(view);
    this.redraw();
  }

  open(view: View, onClose?: () => void): void {
    this.layers.set(view, onClose);
    this.redraw();
  }

  /** For consent: a key that was pressed before this was on the screen is no answer to it. */
  ask(view: View): void {
    this.typed = [];
    this.open(view);
  }

  close(view: View): void {
    this.layers.get(view)?.();
    this.layers.delete(view);
    this.redraw();
  }

  /** It stays until the next key. */
  tell(text: string, tone: Tone = 'good'): void {
    this.news = { text, tone };
    this.redraw();
  }

  /** Whether it was done. A refusal or an outage is shown. Any other error is a bug, and ends the program. */
  async attempt(action: () => unknown): Promise<boolean> {
    try {
      await action();
      return true;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.tell(error.message, 'bad');
      return false;
    }
  }

  readonly redraw = (): void => {
    if (this.isDue) return;
    this.isDue = true;
    setImmediate(() => {
      this.isDue = false;
      this.terminal.paint((area) => this.draw(area));
    });
  };

  private get top(): View | undefined {
    return [...this.layers.keys()].at(-1) ?? this.screen;
  }

  private hear(key: Key): void {
    if (key.name === 'ctrl+c') process.exit();
    this.typed.push(key);
    if (!this.isBusy) void this.work();
  }

  /** One key at a time, so that what is typed ahead reaches the prompt that is still opening. */
  private async work(): Promise<void> {
    this.isBusy = true;
    for (let key = this.typed.shift(); key; key = this.typed.shift()) {
      const { name } = key;
      const binding = this.bindings().find(({ keys }) => keys.includes(name));
      const waiting = 'Waiting for the server…';
      const slow = setTimeout(() => this.tell(waiting, 'muted'), PATIENCE_MS);
      this.forgetNews();
      if (!binding) this.top?.type?.(key);
      // What was typed ahead was meant for what did not open.
      else if (!(await this.attempt(binding.run))) this.typed = [];
      clearTimeout(slow);
      if (this.news?.text === waiting) this.forgetNews();
    }
    this.isBusy = false;
  }

  forgetNews(): void {
    this.news = undefined;
    this.redraw();
  }

  private bindings(): Binding[] {
    const own = (this.top?.bindings() ?? []).filter((binding) => !!binding);
    const always = [
      quiet('ctrl+l', 'draw the screen again', () => this.terminal.repaint()),
      quiet('ctrl+z', 'suspend', () => this.terminal.suspend()),
    ];
    if (this.isAsking) return [...own, ...always];

    const at = this.screens.findIndex((screen) => screen === this.screen);
    const all: Binding[] = [
      ...own,
      ...this.screens.map((screen, index) => quiet(String(index + 1), screen.name, () => this.show(screen))),
      quiet('tab', 'the next screen', () => this.show(this.screens[(at + 1) % this.screens.length])),
      quiet('shift+tab', 'the screen before', () => this.show(this.screens.at(at - 1))),
      ...always,
      quiet(this.layers.size > 0 ? 'ctrl+c' : 'q ctrl+c', 'quit', () => process.exit()),
      bind('?', 'keys', () => this.open(new Sheet(this, { title: 'Keys', text: (width) => keyList(all, width) }))),
    ];
    return all;
  }

  private draw(area: Area): void {
    const { width, height } = area;
    if (width < LEAST.width || height < LEAST.height) {
      area.say(`Sluice needs ${LEAST.width}×${LEAST.height}, and this terminal is ${width}×${height}.`);
      return;
    }
    const news = this.news && wrap(this.news.text, width - 2, this.news.tone).slice(0, MOST_NEWS_ROWS);
    const foot = area.bottom((news?.length ?? 1) + 1);
    drawHeader(area, this.screens, this.screen, this.standing());
    for (const view of [this.screen, ...this.layers.keys()])
      view?.draw(area.part(0, 1, width, height - 1 - foot.height));
    foot.padded.write([...(news ?? [this.top?.status?.() ?? []]), hintsOf(this.bindings(), width - 2)]);
  }
}
