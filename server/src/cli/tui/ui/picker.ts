import type { Area } from './area.js';
import { Cursor } from './cursor.js';
import { fit, span, widthOfLine } from './line.js';
import type { Shell } from './shell.js';
import { bind, quiet, type Bindings, type View } from './view.js';

const WIDTH = 60;
const DIGITS = 9;

export interface Choice {
  name: string;
  note?: string;
  isCurrent?: boolean;
  run: () => unknown;
}

/** A short list to choose from, by the arrows or by number. */
export class Picker implements View {
  readonly isDialog = true;
  private readonly cursor = new Cursor<Choice>(({ name }) => name);

  constructor(
    private readonly shell: Shell,
    private readonly title: string,
    private readonly choices: Choice[],
  ) {
    this.cursor.set(choices);
    this.cursor.step(choices.findIndex(({ isCurrent }) => isCurrent));
  }

  bindings(): Bindings {
    const choose = (choice?: Choice) => {
      this.shell.close(this);
      return choice?.run();
    };
    return [
      bind('enter', 'choose', () => choose(this.cursor.chosen)),
      ...this.choices.slice(0, DIGITS).map((choice, index) => quiet(`${index + 1}`, choice.name, () => choose(choice))),
      ...this.cursor.bindings(),
      bind('escape q', 'cancel', choose),
    ];
  }

  draw(area: Area): void {
    area.fade();
    const box = area.middle(WIDTH, this.choices.length + 2);
    const inside = box.frame({ title: [span('strong', this.title)], tone: 'focus' });
    const nameWidth = Math.min(inside.width >> 1, Math.max(...this.choices.map(({ name }) => widthOfLine([name]))));
    this.cursor.draw(inside, (choice, isChosen) => {
      const [tone, number] = [isChosen ? 'chosen' : 'plain', this.choices.indexOf(choice) + 1] as const;
      const lead = span(tone, `${isChosen ? '›' : ' '}${number <= DIGITS ? number : ' '} `);
      const note = span(isChosen ? tone : 'muted', `  ${choice.note ?? ''}`);
      return [fit([lead, ...fit([span(tone, choice.name)], nameWidth, tone), note], inside.width, tone)];
    });
  }
}
