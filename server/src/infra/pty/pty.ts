import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { StringDecoder } from 'node:string_decoder';
import { ReadStream } from 'node:tty';
import { TERMINAL_LIMITS, type Size } from '../../protocol/terminals/terminal.js';
import type { Launch } from '../executors/contained-process.js';

const RETRY_MS = 2;
/** Far more than a kernel holds for a terminal, so only a process that is still writing reaches it. */
const MAX_LAST_READS = 1024;

interface Binding {
  fork(
    file: string,
    args: readonly string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: number,
    gid: number,
    isUtf8: boolean,
    helper: string,
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number): void;
}

/**
 * A program in a pseudo-terminal. It uses node-pty's native half alone: the other half drops what is unread 200 ms after
 * an exit, and writes in a way that blocks the process for as long as the program does not read.
 */
export class Pty {
  readonly pid: number;
  /** Its status, as a shell gives it. */
  readonly exited: Promise<number>;
  private readonly binding: Binding;
  private readonly master: number;
  private readonly slave: number;
  private readonly output: ReadStream;
  private readonly decoder = new StringDecoder();
  private unread = Buffer.alloc(0);
  private retry?: NodeJS.Timeout;
  private isOpen = true;

  constructor(
    { command, args, cwd, env }: Launch,
    { cols, rows }: Size,
    private readonly onOutput: (text: string) => void,
  ) {
    const require = createRequire(import.meta.url);
    const binaries = `@lydell/node-pty-${process.platform}-${process.arch}`;
    const from = createRequire(require.resolve('@lydell/node-pty'));
    const helper = process.platform === 'darwin' ? from.resolve(`${binaries}/spawn-helper`) : '';
    this.binding = from(`${binaries}/pty.node`) as Binding;

    const variables = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
    let settle: (status: number) => void;
    this.exited = new Promise((resolve) => (settle = resolve));
    const onExit = (code: number, signal: number) => settle(signal ? 128 + signal : code);
    const forked = this.binding.fork(command, args, variables, cwd, cols, rows, -1, -1, true, helper, onExit);
    [this.pid, this.master] = [forked.pid, forked.fd];
    // Once nobody holds this end, Node takes the first short read for the end of the output.
    this.slave = openSync(forked.pty, constants.O_RDWR | constants.O_NOCTTY);
    // macOS takes the device from everyone as its program exits, and reading then fails.
    this.output = new ReadStream(this.master).on('data', this.take).on('error', () => undefined);
    this.output.on('close', () => (this.isOpen = false));
  }

  /** A program that prints faster than it is read then has to wait. */
  set isPaused(isPaused: boolean) {
    if (isPaused) this.output.pause();
    else this.output.resume();
  }

  /** False if too much is already waiting for the program, and then none of it is taken. */
  write(keys: string): boolean {
    if (this.unread.length + Buffer.byteLength(keys) > TERMINAL_LIMITS.bytesUnread) return false;
    this.unread = Buffer.concat([this.unread, Buffer.from(keys)]);
    this.flush();
    return true;
  }

  resize({ cols, rows }: Size): void {
    if (this.isOpen) this.binding.resize(this.master, cols, rows);
  }

  /** Hands on all the output that is left, and hangs up. */
  close(): void {
    while (this.output.readableLength > 0) this.output.read();
    const chunk = Buffer.alloc(64 * 1024);
    for (let reads = 0; this.isOpen && reads < MAX_LAST_READS; reads++) {
      const length = unlessBusy(() => readSync(this.master, chunk));
      if (length === 0) break;
      this.take(chunk.subarray(0, length));
    }
    this.isOpen = false;
    this.output.destroy();
    closeSync(this.slave);
  }

  private readonly take = (chunk: Buffer) => this.onOutput(this.decoder.write(chunk));

  private readonly flush = () => {
    clearTimeout(this.retry);
    while (this.isOpen && this.unread.length > 0) {
      const written = unlessBusy(() => writeSync(this.master, this.unread));
      this.unread = this.unread.subarray(written);
      if (written > 0) continue;
      this.retry = setTimeout(this.flush, RETRY_MS);
      return;
    }
  };
}

/** How many bytes were moved. */
function unlessBusy(move: () => number): number {
  try {
    return move();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'EAGAIN' || code === 'EIO') return 0;
    throw error;
  }
}
