import { faultLog } from '../../infra/fault-log.js';
import type { Mask } from '../../protocol/secrets.js';
import type { TranscriptEntry } from '../../protocol/transcript.js';

const FLUSH_MS = 80;
const JOINED_TEXT = 16_000;
/** However large one chunk is, an entry fits a page. No character is cut in two. */
const PIECES = new RegExp(`[^]{1,${JOINED_TEXT}}`, 'gu');

interface Streamed {
  kind: 'message' | 'thought';
  text: string;
}

const isStreamed = (entry: TranscriptEntry): entry is Streamed => entry.kind === 'message' || entry.kind === 'thought';

/** Batches a run's output, so that writes grow with what the agent says and not with how finely it streams. */
export class TranscriptWriter {
  private readonly log = faultLog('transcripts');
  private waiting: TranscriptEntry[] = [];
  private held?: Streamed;
  private timer?: NodeJS.Timeout;
  private writing = Promise.resolve();

  constructor(
    private readonly mask: Mask,
    private readonly write: (entries: TranscriptEntry[]) => Promise<void>,
  ) {}

  readonly add = (entry: TranscriptEntry): void => {
    const { held } = this;
    if (entry.kind !== held?.kind) this.release();
    if (!isStreamed(entry)) {
      this.queue({ ...entry });
      return;
    }
    // A secret may arrive in pieces, so what could be the start of one waits for the next piece.
    const text = this.mask.text((entry.kind === held?.kind ? held.text : '') + entry.text);
    const safe = text.length - this.mask.unfinishedIn(text);
    this.held = { kind: entry.kind, text: text.slice(safe) };
    for (const piece of text.slice(0, safe).match(PIECES) ?? []) this.queue({ kind: entry.kind, text: piece });
  };

  /** No more pieces will follow. */
  endTurn(): Promise<void> {
    this.release();
    return this.flush();
  }

  private release(): void {
    if (this.held) this.queue(this.held);
    this.held = undefined;
  }

  private queue(entry: TranscriptEntry): void {
    const last = this.waiting.at(-1);
    if (isStreamed(entry) && entry.text === '') return;
    if (isStreamed(entry) && last?.kind === entry.kind && last.text.length < JOINED_TEXT) last.text += entry.text;
    else this.waiting.push(entry);
    if (entry.kind === 'prompt') void this.flush();
    else this.timer ??= setTimeout(() => void this.flush(), FLUSH_MS);
  }

  /** A batch that cannot be written is kept, and goes with the next. */
  private flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.writing = this.writing.then(async () => {
      const entries = this.waiting.splice(0);
      if (entries.length === 0) return;
      await this.write(this.mask.fields(entries)).catch((error: unknown) => {
        this.log(error);
        this.waiting = [...entries, ...this.waiting];
      });
    });
    return this.writing;
  }
}
