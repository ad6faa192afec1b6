// One terminal's own process. The server thus spends nothing on output that nobody reads, and never holds the
// pseudo-terminal's descriptor, which node-pty would let every later child inherit. When its input closes, as it also
// does when the server is killed, it ends the program and all that this started.
import { execFile } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { promisify } from 'node:util';
import { noop } from 'es-toolkit';
import type { Frame } from '../../protocol/terminals/terminal.js';
import { endTagged, signal } from '../executors/tagged-processes.js';
import type { Order, Report, Request } from './messages.js';
import { Pty } from './pty.js';
import { Screen } from './screen.js';

/** Little enough that Ctrl-C shows at once. */
const MAX_UNDRAWN = 64 * 1024;
const LONGEST_WAIT_MS = 15_000;
const HANG_UP_MS = 1_000;

const tell = (report: Report) => new Promise((resolve) => process.send?.(report, undefined, undefined, resolve));

const [{ launch, tag, removal, ...size }] = (await once(process, 'message')) as [Order];
const changes = new EventEmitter().setMaxListeners(0);
const screen = new Screen(size, (keys) => pty.write(keys));
let undrawn = 0;

const pty: Pty = new Pty(launch, size, (output) => {
  pty.isPaused = (undrawn += output.length) > MAX_UNDRAWN;
  void screen.draw(output).then(() => {
    pty.isPaused = (undrawn -= output.length) > MAX_UNDRAWN;
    changes.emit('change');
  });
});

async function read(after: number | null): Promise<Frame> {
  const { backlog } = screen;
  if (after === backlog.position)
    await once(changes, 'change', { signal: AbortSignal.timeout(LONGEST_WAIT_MS) }).catch(noop);
  if (after === backlog.position) return { ...size, data: '', isWhole: false, position: after };
  return (after === null ? undefined : backlog.after(after)) ?? screen.whole();
}

async function serve(request: Request): Promise<Frame | boolean> {
  if ('after' in request) return read(request.after);
  if ('keys' in request) return pty.write(request.keys);
  await screen.resize(request.size);
  pty.resize(Object.assign(size, request.size));
  return changes.emit('change');
}

async function hangUp(): Promise<void> {
  signal(pty.pid, 'SIGHUP');
  if (removal) await promisify(execFile)(launch.command, removal, { env: launch.env }).catch(noop);
  const timer = setTimeout(signal, HANG_UP_MS, pty.pid, 'SIGKILL');
  await pty.exited.finally(() => clearTimeout(timer));
}

process.on('message', ({ id, ...request }: Request & { id: number }) => {
  void serve(request).then((answer) => tell({ id, answer }));
});
void tell({ isStarted: true });

const isDismissed = await Promise.race([once(process.stdin.resume(), 'close'), pty.exited.then(noop)]);
if (isDismissed) await hangUp();
const exitCode = await pty.exited;
await endTagged(tag);
pty.close();
await screen.settled();
await tell({ remains: { exitCode, whole: screen.whole(), pieces: screen.backlog.pieces } });
process.exit(exitCode);
