import { once } from 'node:events';
import { createServer } from 'node:net';

/** Holds a command at a known point until the test lets it go, so that no test has to sleep. */
export class Latch {
  /** One socket for each command that has reached it. */
  arrivals = [];
  isOpen = false;

  static async create() {
    const latch = new Latch();
    latch.server = createServer((socket) => {
      socket.on('error', () => socket.destroy()).resume();
      latch.arrivals.push(socket);
      if (latch.isOpen) socket.end();
    }).unref();
    await once(latch.server.listen(0, '127.0.0.1'), 'listening');
    latch.command = `node -e "require('net').connect(${latch.server.address().port}, '127.0.0.1').resume()"`;
    return latch;
  }

  /** Waits until this many commands have reached it. */
  async reached(count = 1) {
    while (this.arrivals.length < count) await once(this.server, 'connection');
  }

  /** Waits until every command that reached it has ended. */
  async deserted() {
    await Promise.all(this.arrivals.map((socket) => socket.closed || new Promise((end) => socket.on('close', end))));
  }

  open() {
    this.isOpen = true;
    for (const socket of this.arrivals) socket.end();
  }
}
