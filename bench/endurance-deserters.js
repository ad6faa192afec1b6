// Clients that go away without a word, in each way that they can. Most leave their socket open, as a sleeping laptop does.
import { once } from 'node:events';
import { connect } from 'node:net';
import { noop } from 'es-toolkit';
import WebSocket from 'ws';
import { must, TestBoard } from '../server/test/support/board.js';
import { Latch } from '../server/test/support/latch.js';
import { fitnessFile, SHOP } from '../server/test/support/repository.js';

const rpc = (method, params) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
const INITIALIZE = rpc('initialize', {
  protocolVersion: '2025-06-18',
  capabilities: {},
  clientInfo: { name: 'deserter', version: '1' },
});

export class Deserters {
  /** The sockets that the server has yet to close. */
  open = new Set();
  sessions = 0;

  static async prepare(sluice) {
    const latch = await Latch.create();
    const files = {
      ...SHOP,
      'fitness/tests.md': fitnessFile({ name: 'slow', command: latch.command, hard_gate: true }),
    };
    const board = await TestBoard.create(sluice, { files, executor: 'host' });
    return Object.assign(new Deserters(), { latch, board, url: new URL(sluice.url) });
  }

  /** Until there have been this many MCP sessions, with a GraphQL socket for every second one. */
  async desert(total) {
    const { board, latch } = this;
    const { id: cardId } = await board.cardBuilt();
    const checking = latch.reached(latch.arrivals.length + 1);
    await board.builder.move(cardId, 'review', { wait: false });
    await checking;
    const pendingMove = rpc('tools/call', { name: 'move_card', arguments: { cardId, targetColumnId: 'review' } });
    const ways = [
      noop,
      (socket) => socket.write(this.request('GET', '')),
      (socket) => socket.write(this.request('POST', pendingMove).slice(0, 40)),
      (socket) => socket.write(this.request('POST', pendingMove).slice(0, -40)),
      (socket) => socket.end(this.request('POST', pendingMove)),
    ];
    for (; this.sessions < total; this.sessions++) {
      ways[this.sessions % ways.length](await this.initialized());
      if (this.sessions % 4 === 0) await this.subscribed(cardId);
      if (this.sessions % 4 === 2) (await this.subscribed(cardId)).terminate();
    }
    await must(board.person.steer('stop', cardId));
    await must(board.person.steer('archive', cardId));
  }

  /** Waits for the server to close them all, and answers how many it has not. */
  async outwait(seconds) {
    const signal = AbortSignal.timeout(seconds * 1000);
    const closed = [...this.open].map((socket) => new Promise((resolve) => socket.once('close', resolve)));
    await Promise.race([Promise.all(closed), once(signal, 'abort')]);
    return this.open.size;
  }

  request(method, body) {
    const headers = [
      `host: ${this.url.host}`,
      `authorization: Bearer ${this.board.builder.token}`,
      'accept: application/json, text/event-stream',
      ...(body ? ['content-type: application/json', `content-length: ${body.length}`] : []),
    ];
    return `${method} /mcp HTTP/1.1\r\n${headers.join('\r\n')}\r\n\r\n${body}`;
  }

  async initialized() {
    const socket = this.watch(connect(this.url.port, this.url.hostname));
    socket.write(this.request('POST', INITIALIZE));
    const [answer] = await once(socket, 'data');
    if (!String(answer).startsWith('HTTP/1.1 200')) throw new Error(`initialize was answered with ${answer}`);
    return socket.resume();
  }

  async subscribed(cardId) {
    const { key, person } = this.board;
    const options = { headers: person.headers, autoPong: false };
    const socket = this.watch(new WebSocket(`ws://${this.url.host}/graphql`, 'graphql-transport-ws', options));
    const exchange = async (message, expected) => {
      socket.send(JSON.stringify(message));
      const [answer] = await once(socket, 'message');
      if (JSON.parse(answer).type !== expected) throw new Error(`${message.type} was answered with ${answer}`);
    };
    await once(socket, 'open');
    await exchange({ type: 'connection_init' }, 'connection_ack');
    for (const id of [`cardChanged(boardId: "${key}") { cursor }`, `checkpointTaken(cardId: "${cardId}")`])
      await exchange({ type: 'subscribe', id, payload: { query: `subscription { ${id} }` } }, 'next');
    return socket;
  }

  watch(socket) {
    this.open.add(socket);
    return socket.on('error', noop).on('close', () => this.open.delete(socket));
  }
}
