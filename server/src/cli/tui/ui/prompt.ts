import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { inert } from '../../../protocol/text.js';
import type { Area } from './area.js';
import { chop, span, widthOfLine } from './line.js';
import type { Shell } from './shell.js';
import { bind, type Bindings, type Key, type View } from './view.js';

const MOST_ROWS = 8;
/** Readline edits one line, so a break is held in it as a code that no text uses. */
const BREAK = '\uFDD0';
/** Readline's own, but for those that would end the line or the process. */
const EDITING = /^((ctrl\+|alt\+)?(left|right|backspace|delete)|home|end|ctrl\+[abefhkuwy]|alt\+[bdf])$/;

/** What was typed and not sent, by the prompt's title. */
const drafts = new Map<string, string>();

interface Question {
  title: string;
  /** If this throws, the prompt stays open with its text. */
  send?: (text: string) => Promise<unknown>;
  /** A search has no draft: it starts from `text`, and acts on each key. Later keys wait for its last result. */
  search?: { text: string; onChange: (text: string) => unknown };
}

/** A text to type, at the foot of the screen, with a shell's editing keys. */
export class Prompt implements View {
  readonly isDialog = true;
  private readonly editor = createInterface({ input: new PassThrough(), terminal: true, historySize: 0 });

  constructor(
    private readonly shell: Shell,
    private readonly question: Question,
  ) {
    this.insert(question.search?.text ?? drafts.get(question.title) ?? '');
  }

  bindings(): Bindings {
    const { search, send, title } = this.question;
    const close = () => this.shell.close(this);
    if (search) {
      const endWith = (text: string) => () => {
        close();
        return search.onChange(text);
      };
      return [bind('enter down', 'keep', endWith(this.text.trim())), bind('escape', 'clear', endWith(''))];
    }
    const submit = async () => {
      if (!this.text.trim()) return;
      await send?.(this.text.trim());
      drafts.delete(title);
      close();
    };
    return [
      bind('enter', 'send', submit),
      bind('ctrl+j alt+enter', 'new line', () => this.insert('\n')),
      bind('escape', 'cancel', close),
    ];
  }

  type({ name, text, press }: Key): void {
    if (text !== undefined) this.insert(text);
    else if (EDITING.test(name)) this.editor.write(null, press);
    if (this.question.search) this.question.search.onChange(this.text.trim());
    else drafts.set(this.question.title, this.text);
  }

  draw(area: Area): void {
    const rowsOf = (text: string) => text.split(BREAK).flatMap((line) => chop(line, area.width - 4));
    const { line, cursor } = this.editor;
    const [rows, before] = [rowsOf(line), rowsOf(line.slice(0, cursor))];
    const box = area.bottom(Math.min(rows.length, MOST_ROWS) + 2);
    const inside = box.frame({ title: [span('strong', this.question.title)], tone: 'focus' }).padded;
    const top = Math.max(0, before.length - inside.height);
    inside.write(rows.slice(top).map((row) => [row]));
    inside.putCursor(widthOfLine(before.slice(-1)), before.length - 1 - top);
  }

  private get text(): string {
    return this.editor.line.replaceAll(BREAK, '\n');
  }

  private insert(text: string): void {
    const lines = text.replace(/\r\n?|[\p{Zl}\p{Zp}]/gu, '\n').replaceAll('\t', '  ');
    this.editor.write(inert(lines).replaceAll('\n', BREAK));
  }
}
