import { clip } from '../../../protocol/text.js';
import { SESSION_FIELDS, type Answered } from '../../sessions/stored.js';
import { cardKeys } from '../card/card-keys.js';
import { CardPanel } from '../card/card-panel.js';
import { standingLines } from '../card/card-text.js';
import { BRIEF, type Brief, type Card } from '../card/card.js';
import { read, Reading, write } from '../reading.js';
import { dismissSession } from '../sessions/session-actions.js';
import { sessionLines, titleOf } from '../sessions/session-text.js';
import type { Area } from '../ui/area.js';
import { Cursor } from '../ui/cursor.js';
import { ageOf, paragraphs, span, wrap, type Line } from '../ui/line.js';
import { drawList } from '../ui/list.js';
import { bind, type Bindings, type Screen } from '../ui/view.js';
import type { Workspace } from '../workspace.js';

/** More than fills the detail, which is laid out for every key. The card has the rest. */
const MOST_TEXT = 4000;

interface Wait {
  card: Brief;
  since: string;
  question: Card['question'];
}

type Mention = Record<'id' | 'cardId' | 'title' | 'by' | 'text' | 'at', string>;

interface Inbox {
  count: number;
  waits: Wait[];
  mentions: Mention[];
  sessions: Answered[];
}

const INBOX = `{ result: inbox { count waits { since card { ${BRIEF} } question { id kind text choices } }
  mentions { id cardId title by text at } sessions { ${SESSION_FIELDS} } } }`;

interface Entry {
  id: string;
  kind: string;
  name: string;
  title: string;
  at: string;
  linesOf: (width: number) => Line[];
  bindings: () => Bindings;
}

/** What waits for the person, on every board: cards, sessions and mentions. */
export class InboxScreen implements Screen {
  readonly name = 'Inbox';
  private readonly cursor = new Cursor<Entry>(({ id }) => id);
  private readonly inbox: Reading<Inbox>;

  constructor(private readonly workspace: Workspace) {
    this.inbox = new Reading(
      () => read<Inbox>(INBOX),
      (inbox) => {
        if (inbox) this.lay(inbox);
        workspace.shell.redraw();
      },
    );
    workspace.on('inbox', () => this.inbox.refresh());
  }

  get waiting(): number {
    return this.inbox.value?.count ?? 0;
  }

  onShow(): void {
    this.cursor.step(-Infinity);
  }

  bindings(): Bindings {
    return [...(this.cursor.chosen?.bindings() ?? []), ...this.cursor.bindings()];
  }

  status(): Line {
    const more = this.waiting - this.cursor.items.length;
    return (
      this.workspace.troubleWith(this.inbox) ?? (more > 0 ? [span('muted', `${more} older ones are not listed.`)] : [])
    );
  }

  draw(area: Area): void {
    const { value, failure = this.workspace.outage } = this.inbox;
    drawList(area, {
      title: [span('strong', 'Waiting for you')],
      cursor: this.cursor,
      empty: value ? 'Nothing waits for you.' : (failure?.message ?? 'Loading…'),
      cellsOf: ({ kind, name, title, at }) => [
        [[span(kind === 'mention' ? 'muted' : 'accent', kind)], 14],
        [[span('muted', name)], 11],
        [[title]],
        [[span('muted', ageOf(at).padStart(4))], 4],
      ],
      detailOf: ({ name, linesOf }, width) => ({ title: name, lines: linesOf(width) }),
    });
  }

  private lay({ waits, sessions, mentions }: Inbox): void {
    this.cursor.set([
      ...waits.map((wait) => this.ofWait(wait)),
      ...sessions.map((session) => this.ofSession(session)),
      ...mentions.map((mention) => this.ofMention(mention)),
    ]);
  }

  private opening(id: string) {
    return bind('enter', 'open', () => new CardPanel(this.workspace, id).open());
  }

  private ofWait({ card, since, question }: Wait): Entry {
    const { id, title, attention } = card;
    const asked = question && { ...question, text: clip(question.text, MOST_TEXT) };
    return {
      ...{ id, name: id, title, at: since },
      kind: attention?.reason.replaceAll('_', ' ') ?? '',
      linesOf: (width) => paragraphs(wrap(title, width, 'strong'), standingLines({ ...card, question: asked }, width)),
      bindings: () => [this.opening(id), ...cardKeys(this.workspace, card)],
    };
  }

  private ofSession(session: Answered): Entry {
    return {
      ...{ id: session.key, kind: 'session', name: session.agent, title: titleOf(session), at: session.updatedAt },
      linesOf: (width) => sessionLines(session, width),
      bindings: () => [bind('x', 'dismiss', () => dismissSession(this.workspace.shell, session.key))],
    };
  }

  private ofMention({ id, cardId, title, by, text, at }: Mention): Entry {
    const dismiss = async () => {
      await write('$ids: [ID!]!', 'dismissMentions(ids: $ids)', { ids: [id] });
      this.inbox.refresh();
    };
    return {
      ...{ id, kind: 'mention', name: cardId, title: `${by}: ${text}`, at },
      linesOf: (width) => paragraphs(wrap(title, width, 'strong'), [[span('muted', by)], ...wrap(text, width)]),
      bindings: () => [
        this.opening(cardId),
        bind('x', 'dismiss', dismiss),
        ...cardKeys(this.workspace, { id: cardId }),
      ],
    };
  }
}
