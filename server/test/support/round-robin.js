import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { noop } from 'es-toolkit';

/** A plain proxy. Each request goes to the next server in turn, or to the one after if that refuses the connection. */
export class RoundRobin {
  ports = [];
  /** Added to each plain request. */
  headers = {};
  #turn = 0;
  #sockets = new Set();
  #server = createServer({ keepAliveTimeout: 120_000 }, (asked, answer) =>
    this.#pass(asked, answer).catch(() => answer.writeHead(502).end()),
  )
    .on('upgrade', (asked, socket) => this.#upgrade(asked, socket).catch(() => socket.destroy()))
    .on('connection', (socket) =>
      this.#sockets.add(socket.on('error', noop).on('close', () => this.#sockets.delete(socket))),
    );

  async listen(port = 0) {
    await once(this.#server.listen(port, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  close() {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #connect(triesLeft = this.ports.length) {
    const socket = connect(this.ports[this.#turn++ % this.ports.length], '127.0.0.1').setNoDelay();
    const retry = (error) => (triesLeft > 1 ? this.#connect(triesLeft - 1) : Promise.reject(error));
    return once(socket, 'connect').then(() => socket, retry);
  }

  async #pass(asked, answer) {
    const socket = await this.#connect();
    const { method, url: path } = asked;
    const headers = { ...asked.headers, ...this.headers };
    const passed = asked.pipe(request({ method, path, headers, createConnection: () => socket })).on('error', noop);
    answer.on('close', () => socket.destroy());
    const [reply] = await once(passed, 'response');
    pipeline(reply, answer.writeHead(reply.statusCode, reply.headers), noop);
  }

  async #upgrade({ method, url, headers }, socket) {
    const server = await this.#connect();
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    server.write(`${method} ${url} HTTP/1.1\r\n${lines.join('')}\r\n`);
    pipeline(socket, server, socket, noop);
  }
}
