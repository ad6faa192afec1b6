import { spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';
import { CLI } from './sluice.js';

const PATIENCE_MS = 30_000;
/** The shell outlives the command, to say how it ended and how it left the terminal. */
const SCRIPT = `sh -c 'echo "pid $$"; exec "$@"' - "$@"; status=$?; stty -a | grep -Eo -- '-?icanon'; echo "exit $status"`;

/** The CLI in a real PTY, and the screen that a terminal makes of its output. */
export class Tty {
  /** All that it has written, escape sequences included. */
  written = '';

  constructor(sluice, args, { env, cols = 80, rows = 24 } = {}) {
    this.terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true });
    const options = { cols, rows, name: 'xterm-256color', cwd: sluice.folder, env: { ...sluice.env, ...env } };
    this.pty = spawn('/bin/sh', ['-c', SCRIPT, '-', sluice.node, CLI, ...args], options);
    this.pty.onData((data) => {
      this.written += data;
      this.terminal.write(data);
    });
  }

  get pid() {
    return Number(/pid (\d+)/.exec(this.written)[1]);
  }

  get rows() {
    const { buffer, rows } = this.terminal;
    return Array.from({ length: rows }, (_, y) =>
      buffer.active.getLine(buffer.active.baseY + y).translateToString(true),
    );
  }

  get text() {
    return this.rows.join('\n');
  }

  /** What is in one column of the screen, from top to bottom. */
  column(x) {
    const { active } = this.terminal.buffer;
    return this.rows.map((_, y) => active.getLine(y).getCell(x).getChars() || ' ').join('');
  }

  resize(cols, rows) {
    this.terminal.resize(cols, rows);
    this.pty.resize(cols, rows);
  }

  /** Types, and waits until the screen shows all of these: texts, patterns, or conditions on its text. */
  type(keys, ...expected) {
    this.pty.write(keys);
    return this.shows(...expected);
  }

  shows(...expected) {
    const isShown = (one) => (one.call ? one(this.text) : one.test ? one.test(this.text) : this.text.includes(one));
    return new Promise((resolve, reject) => {
      const fail = () => reject(new Error(`Never shown: ${expected.filter((one) => !isShown(one))}\n${this.text}`));
      const timer = setTimeout(fail, PATIENCE_MS);
      const look = () => {
        // While this mode is set, a frame is half drawn.
        if (this.terminal.modes.synchronizedOutputMode || !expected.every(isShown)) return;
        clearTimeout(timer);
        listener.dispose();
        resolve(this.text);
      };
      const listener = this.terminal.onWriteParsed(look);
      look();
    });
  }

  close() {
    this.pty.kill();
  }
}
