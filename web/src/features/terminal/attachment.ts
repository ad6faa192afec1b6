import { FitAddon } from '@xterm/addon-fit';
import type { Terminal } from '@xterm/xterm';
import type { ResultOf } from '../../graphql/graphql';
import { refusalIn, request } from '../../graphql/request';
import { watch } from '../../graphql/watch';
import { OUTPUT, RESIZE, TYPE, type Ending } from './operations';

/** The server's limits. */
const MOST = { keys: 64 * 1024, cols: 500, rows: 200 };
/** A tab in the background draws slowly. Past this it stops listening, and starts afresh once it has caught up. */
const MAX_UNDRAWN = 4 * 1024 * 1024;
const RESET = '\x1bc\x1b[?25h';

export type Connection = 'connecting' | 'live' | 'offline' | 'gone' | Ending;

interface Listener {
  onConnection: (connection: Connection) => void;
  /** Why keys did not arrive, or undefined once some have. */
  onTrouble: (message: string | undefined) => void;
}

const isNotFound = (cause: unknown) =>
  Array.isArray(cause) &&
  cause.some((error: { extensions?: { code?: unknown } }) => error.extensions?.code === 'not_found');

/** Joins an xterm to one of the server's terminals. The size is the server's, so that two tabs show the same. */
export class Attachment {
  private readonly fitter = new FitAddon();
  private stop?: () => void;
  private isLive = false;
  private isOver = false;
  private undrawn = 0;
  private keys = '';
  private isResized = false;
  private isSending = false;

  constructor(
    private readonly id: string,
    private readonly xterm: Terminal,
    private readonly listener: Listener,
  ) {
    xterm.loadAddon(this.fitter);
    xterm.onData((keys) => {
      this.keys += keys;
      void this.send();
    });
    this.listen();
  }

  /** Asks for the size that fills its box. */
  readonly fit = (): void => {
    if (this.isOver) this.fitter.fit();
    this.isResized = this.isLive;
    void this.send();
  };

  detach(): void {
    this.stop?.();
    this.stop = undefined;
  }

  private listen(): void {
    const onLost = (cause: unknown) => this.become(isNotFound(cause) ? 'gone' : 'offline');
    this.stop = watch(OUTPUT, { id: this.id }, { onData: ({ output }) => this.draw(output), onLost });
  }

  private draw({ data, isWhole, cols, rows, ending }: ResultOf<typeof OUTPUT>['output']): void {
    const { xterm } = this;
    const isBehind = !ending && (this.undrawn += data.length) > MAX_UNDRAWN;
    if (isBehind) this.stop?.();
    // Both wait their turn behind what is still being drawn.
    xterm.write(isWhole ? RESET : '', () => xterm.resize(cols, rows));
    xterm.write(data, () => {
      this.undrawn -= data.length;
      if (ending) this.fit();
      else if (isBehind && this.stop) this.listen();
    });
    if (ending) this.become(ending);
    else if (!this.isLive) this.become('live');
  }

  private become(connection: Connection): void {
    this.isLive = connection === 'live';
    this.isOver = !this.isLive && connection !== 'offline';
    this.xterm.options.disableStdin = this.isOver;
    if (this.isOver) this.detach();
    if (this.isLive && !document.hidden) this.fit();
    this.listener.onConnection(connection);
  }

  /** One request at a time keeps keys in order. Those that may not have arrived are never sent again. */
  private async send(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    while (this.isResized || this.keys) await (this.isResized ? this.sendSize() : this.sendKeys());
    this.isSending = false;
  }

  private async sendSize(): Promise<void> {
    this.isResized = false;
    const room = this.fitter.proposeDimensions();
    if (!room?.cols || !room.rows) return;
    const [cols, rows] = [Math.min(room.cols, MOST.cols), Math.min(room.rows, MOST.rows)];
    await request(RESIZE, { id: this.id, cols, rows });
  }

  private async sendKeys(): Promise<void> {
    const splitsPair = (this.keys.codePointAt(MOST.keys - 1) ?? 0) > 0xffff;
    const keys = this.keys.slice(0, splitsPair ? MOST.keys - 1 : MOST.keys);
    this.keys = this.keys.slice(keys.length);
    const trouble = refusalIn(await request(TYPE, { id: this.id, keys }));
    // What follows a gap could be another command than the one that was typed.
    if (trouble) this.keys = '';
    this.listener.onTrouble(trouble && `What you typed may not have arrived. ${trouble}`);
  }
}
