import { createServer } from 'node:http';
import { faultLog } from '../infra/fault-log.js';

const MESSAGE = 'Sluice has lost its database, and is waiting for it. Try again shortly.';
const ANSWER = JSON.stringify({
  status: 'unavailable',
  errors: [{ message: MESSAGE, extensions: { code: 'unavailable' } }],
});
const ALIVE = JSON.stringify({ status: 'alive' });

/** Keeps the server's port while it has no database, and tells every caller why. It is alive: a restart would not help. */
export class StandIn {
  private readonly server = createServer(({ url = '' }, response) => {
    const [status, answer] = /^\/livez(\?|$)/.test(url) ? [200, ALIVE] : [503, ANSWER];
    response
      .writeHead(status, { 'content-type': 'application/json', 'retry-after': '1', connection: 'close' })
      .end(answer);
  }).on('error', faultLog('server'));

  take(port: number, host: string): void {
    if (!this.server.listening) this.server.listen(port, host);
  }

  leave(): void {
    this.server.close().closeAllConnections();
  }
}
