import { boardKeyOf } from '../../../protocol/actor.js';
import { Reading } from '../reading.js';
import type { Area } from '../ui/area.js';
import { span, wrap, type Line } from '../ui/line.js';
import { Scroll } from '../ui/scroll.js';
import { bind, type Bindings, type View } from '../ui/view.js';
import type { Workspace } from '../workspace.js';
import { cardKeys } from './card-keys.js';
import { cardLines } from './card-text.js';
import { readCard, type Card } from './card.js';

const WIDTH = 90;
/** From this width on, the panel leaves the screen beneath it in view. */
const BESIDE_FROM = 130;

/** One card, kept current. */
export class CardPanel implements View {
  private readonly scroll = new Scroll(() => [[span('muted', 'Loading…')]]);
  private readonly card: Reading<Card>;

  constructor(
    private readonly workspace: Workspace,
    private readonly id: string,
  ) {
    this.card = new Reading(
      () => readCard(id),
      (card) => {
        this.scroll.replace((width) => (card ? cardLines(card, width) : wrap(this.card.failure?.message ?? '', width)));
        workspace.shell.redraw();
      },
    );
  }

  open(): void {
    const { workspace, id } = this;
    const open = new AbortController();
    workspace.shell.open(this, () => open.abort());
    workspace.watchBoard(boardKeyOf(id), () => this.card.refresh(), open.signal);
    this.card.refresh();
  }

  bindings(): Bindings {
    const { workspace, card } = this;
    return [
      ...cardKeys(workspace, card.value ?? { id: this.id }),
      ...this.scroll.bindings(),
      bind('escape q', 'back', () => workspace.shell.close(this)),
    ];
  }

  status(): Line {
    return this.workspace.troubleWith(this.card) ?? [];
  }

  draw(area: Area): void {
    const card = this.card.value;
    const title = [span('strong', this.id), card ? ` in ${card.nameOf(card.lane)}` : ''];
    this.scroll.draw(area.width < BESIDE_FROM ? area : area.part(area.width - WIDTH, 0), title);
  }
}
