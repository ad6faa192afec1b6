import { once } from 'node:events';
import { createServer } from 'node:net';

/** Sees agents come and go, with no help from the server. Each holds a connection, which its death closes. */
export class Witness {
  lives = 0;
  /** When each card's newest agent began. */
  arrivals = new Map();
  #alive = new Set();

  static async start(report) {
    const witness = new Witness();
    const server = createServer((line) => {
      line.on('error', () => line.destroy()).once('data', (name) => witness.#arrive(line, String(name), report));
    });
    await once(server.unref().listen(0, '127.0.0.1'), 'listening');
    return Object.assign(witness, { port: server.address().port });
  }

  #arrive(line, cardId, report) {
    // News of a death may come late. An answer to a call that is made only now proves that both lived at once.
    for (const other of [...this.#alive].filter((life) => life.cardId === cardId)) {
      other.line.once('data', () => report.violation('twice', `${cardId} had two agents alive at once.`)).write('?');
    }
    const life = { line, cardId };
    this.#alive.add(life);
    line.unref().on('close', () => this.#alive.delete(life));
    this.arrivals.set(cardId, Date.now());
    this.lives++;
  }
}
