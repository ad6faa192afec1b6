import type { Area } from './area.js';
import { span, type Line } from './line.js';
import { Scroll } from './scroll.js';
import type { Shell } from './shell.js';
import { bind, type Binding, type Bindings, type View } from './view.js';

const WIDTH = 100;
const MARGINS = 4;

interface Content {
  title: string;
  text: (width: number) => Line[];
  /** Each closes the sheet. */
  answers?: Bindings;
  /** An answer that is offered only once the text has been shown to its end. */
  consent?: Binding;
  /** These leave it open. */
  asides?: Bindings;
  isWide?: boolean;
}

/** A text over the screen, and the answers to it. It does not change while it is read. */
export class Sheet implements View {
  readonly isDialog = true;
  private readonly scroll: Scroll;
  /** In a terminal that is too small it never is, and keys still arrive. */
  private wasDrawn = false;

  constructor(
    private readonly shell: Shell,
    private readonly content: Content,
  ) {
    this.scroll = new Scroll(content.text);
  }

  bindings(): Bindings {
    const { consent, answers = [], asides = [] } = this.content;
    const close = () => this.shell.close(this);
    const closing = (answer: Binding) => ({
      ...answer,
      run() {
        close();
        return answer.run();
      },
    });
    const offered = [this.scroll.hasShownEnd && consent, ...(this.wasDrawn ? answers : [])].filter((one) => !!one);
    const asks = consent !== undefined || answers.length > 0;
    const exit = asks ? bind('escape q', 'cancel', close) : bind('escape q enter ?', 'close', close);
    return [...offered.map(closing), ...asides, ...this.scroll.bindings(), exit];
  }

  status(): Line {
    const { consent } = this.content;
    return consent && !this.scroll.hasShownEnd ? [span('accent', `Scroll to the end to ${consent.label}.`)] : [];
  }

  draw(area: Area): void {
    const width = this.content.isWide ? area.width : Math.min(WIDTH, area.width - MARGINS);
    this.wasDrawn = true;
    area.fade();
    this.scroll.draw(area.middle(width, this.scroll.linesIn(width).length + 2), [span('strong', this.content.title)]);
  }
}
